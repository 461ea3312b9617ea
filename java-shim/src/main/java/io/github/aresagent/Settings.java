package io.github.aresagent;

import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * What a test's annotations and policy ask for.
 *
 * @param policy the agent's number for the policy
 * @param timeLimit in milliseconds, or 0 for none
 * @param isHidden whether this is one of Ares 2's hidden tests, whose failures tell the student nothing
 * @param problem why the test cannot run, or null
 */
record Settings(int policy, long timeLimit, boolean isHidden, String problem) {
    private static final String ARES2 = "de.tum.cit.ase.ares.api.";
    private static final String[] POLICY = {WithPolicy.class.getName(), ARES2 + "Policy"};
    private static final String[] TIME_LIMIT = {TimeLimit.class.getName(), ARES2 + "StrictTimeout"};
    private static final String[] VISIBILITY = {ARES2 + "jupiter.Hidden", ARES2 + "jupiter.HiddenTest",
        ARES2 + "jqwik.Hidden", ARES2 + "jupiter.Public", ARES2 + "jupiter.PublicTest", ARES2 + "jqwik.Public"};

    /** The settings of a test, from its method and classes, nearest first. */
    static Settings of(List<? extends AnnotatedElement> elements) {
        String problem = Agent.problem();
        if (problem == null) {
            try {
                return of(new Annotations(elements));
            } catch (IllegalArgumentException mistake) {
                problem = "The ares agent cannot guard this test: " + mistake.getMessage();
            }
        }
        return new Settings(Agent.STARTING_POLICY, 0, false, problem);
    }

    private static Settings of(Annotations annotations) {
        int policy = policy(annotations.nearest(POLICY));
        Annotation visibility = annotations.nearest(VISIBILITY);
        boolean isHidden = visibility != null && visibility.annotationType().getSimpleName().startsWith("Hidden");
        return new Settings(policy, timeLimit(annotations.nearest(TIME_LIMIT), policy), isHidden, null);
    }

    private static int policy(Annotation annotation) {
        if (annotation == null) {
            return Agent.STARTING_POLICY;
        }
        if (annotation instanceof WithPolicy own) {
            return own.value().isEmpty() ? Agent.STARTING_POLICY : Agent.policy(own.value());
        }
        if (!Annotations.attribute(annotation, "activated", Boolean.class)) {
            return Agent.OPEN_POLICY;
        }
        String file = Annotations.attribute(annotation, "value", String.class);
        return file.isBlank() ? Agent.EMPTY_POLICY : Agent.policy(file);
    }

    private static long timeLimit(Annotation annotation, int policy) {
        if (annotation == null) {
            long limit = Agent.timeLimit(policy);
            return limit > 0 ? limit : Agent.timeLimit(Agent.STARTING_POLICY);
        }
        long value = Annotations.attribute(annotation, "value", Long.class);
        if (value < 0) {
            throw new IllegalArgumentException("its time limit is negative (" + value + ").");
        }
        return value == 0 ? 0 : Math.max(1, Annotations.attribute(annotation, "unit", TimeUnit.class).toMillis(value));
    }

    /** Fails the test if it cannot run. */
    void check() {
        if (problem != null) {
            throw new AresFailure(problem, null);
        }
    }
}
