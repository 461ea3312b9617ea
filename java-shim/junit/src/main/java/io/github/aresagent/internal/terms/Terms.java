package io.github.aresagent.internal.terms;

import io.github.aresagent.internal.agent.Agent;
import io.github.aresagent.internal.agent.Host;
import io.github.aresagent.internal.failures.AresFailure;
import io.github.aresagent.internal.failures.Summary;
import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Method;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * What a test's annotations and policy ask for.
 *
 * @param name the test's, for a warning
 * @param policy the agent's number for the policy
 * @param timeLimit in milliseconds, or 0 for none
 * @param hasBudget whether the agent may say that the test must end for its memory or processor time
 * @param isSupervised whether the test itself is supervised code
 * @param cover what stands for a failure's message, if Ares's annotations say that the student must not see it
 * @param problem why the test cannot run, or null
 */
public record Terms(String name, int policy, long timeLimit, boolean hasBudget, boolean isSupervised, String cover,
        String problem) {
    private static final String ARES2 = "de.tum.cit.ase.ares.api.";
    private static final String ARES1 = Ares1Policy.PACKAGE;
    private static final String OWN_POLICY = "io.github.aresagent.WithPolicy";
    private static final String[] POLICY = {OWN_POLICY, ARES2 + "Policy"};
    private static final String[] TIME_LIMIT =
        {"io.github.aresagent.TimeLimit", ARES2 + "StrictTimeout", ARES1 + "StrictTimeout"};
    /** JUnit's own limit only interrupts, so it can lengthen this one, and never replaces it. */
    private static final String JUNIT_TIMEOUT = "org.junit.jupiter.api.Timeout";
    private static final String[] ANY_LIMIT = {TIME_LIMIT[0], TIME_LIMIT[1], TIME_LIMIT[2], JUNIT_TIMEOUT};
    private static final String[] VISIBILITY = {ARES2 + "jupiter.Hidden", ARES2 + "jupiter.HiddenTest",
        ARES2 + "jqwik.Hidden", ARES2 + "jupiter.Public", ARES2 + "jupiter.PublicTest", ARES2 + "jqwik.Public",
        ARES1 + "jupiter.Hidden", ARES1 + "jupiter.HiddenTest", ARES1 + "jqwik.Hidden", ARES1 + "jupiter.Public",
        ARES1 + "jupiter.PublicTest", ARES1 + "jqwik.Public"};
    /** Stands for the policy's {@code timeout} where no agent reads the policy. */
    private static final String TIMEOUT_PROPERTY = "ares.timeout";

    private static final ClassValue<String> SHARED_FOLDERS = new ClassValue<>() {
        @Override
        protected String computeValue(Class<?> test) {
            return Agent.sharedFolder(test);
        }
    };

    private static volatile boolean hasSubmission;

    /** The terms of a test, from its method and classes, nearest first. */
    public static Terms of(List<? extends AnnotatedElement> elements) {
        String name = nameOf(elements);
        String problem = Agent.problem();
        if (problem == null) {
            try {
                if (Host.IS_UNGUARDED) {
                    return unguarded(name, new Annotations(elements));
                }
                requireSubmission();
                boolean isSupervised = !elements.isEmpty() && Annotations.isSupervised(elements.get(0));
                if (isSupervised) {
                    elements.stream().filter(Class.class::isInstance).findFirst().ifPresent(Terms::requireOwnFolder);
                }
                return of(name, new Annotations(elements), isSupervised);
            } catch (IllegalArgumentException mistake) {
                problem = "The ares agent cannot guard this test: " + mistake.getMessage();
            }
        }
        return new Terms(name, Agent.STARTING_POLICY, 0, false, false, null, problem);
    }

    private static String nameOf(List<? extends AnnotatedElement> elements) {
        String method = "";
        for (AnnotatedElement element : elements) {
            if (element instanceof Class<?> type) {
                return type.getName() + method;
            }
            method = element instanceof Method test ? "." + test.getName() : method;
        }
        return method;
    }

    private static Terms unguarded(String name, Annotations annotations) {
        Annotation ownLimit = annotations.nearest(TIME_LIMIT);
        String property = System.getProperty(TIMEOUT_PROPERTY, "0");
        if (!property.matches("[0-9]{1,15}")) {
            throw new IllegalArgumentException("the system property " + TIMEOUT_PROPERTY + " is \""
                    + Summary.oneLine(property) + "\", and must be a number of milliseconds.");
        }
        long timeLimit = lengthened(ownLimit == null ? Long.parseLong(property) : timeLimit(ownLimit), annotations);
        for (Annotation annotation : annotations.ofSupervisedCode(TIME_LIMIT)) {
            timeLimit = shorter(timeLimit, timeLimit(annotation));
        }
        return new Terms(name, Agent.OPEN_POLICY, timeLimit, false, false, cover(annotations), null);
    }

    private static void requireSubmission() {
        String missing = hasSubmission ? null : Agent.missingSubmission();
        if (missing != null) {
            throw new IllegalArgumentException(missing);
        }
        hasSubmission = true;
    }

    private static void requireOwnFolder(AnnotatedElement test) {
        String shared = Annotations.isSupervised(test) ? SHARED_FOLDERS.get((Class<?>) test) : null;
        if (shared != null) {
            throw new IllegalArgumentException(shared);
        }
    }

    /** An annotation on supervised code can only tighten what would hold without it. */
    private static Terms of(String name, Annotations annotations, boolean isSupervised) {
        int policy = withAres1(policy(annotations.nearest(POLICY)), annotations);
        Annotation ownLimit = annotations.nearest(TIME_LIMIT);
        long timeLimit = ownLimit == null ? Agent.timeLimit(policy) : timeLimit(ownLimit);
        for (Annotation annotation : annotations.ofSupervisedCode(POLICY)) {
            int further = untrustedPolicy(annotation);
            policy = Agent.both(policy, further);
            timeLimit = ownLimit == null ? shorter(timeLimit, Agent.timeLimit(further)) : timeLimit;
        }
        timeLimit = lengthened(timeLimit, annotations);
        for (Annotation annotation : annotations.ofSupervisedCode(TIME_LIMIT)) {
            timeLimit = shorter(timeLimit, timeLimit(annotation));
        }
        return new Terms(name, policy, timeLimit, Agent.hasBudget(policy), isSupervised, cover(annotations), null);
    }

    private static int withAres1(int policy, Annotations annotations) {
        List<Annotation> trusted = annotations.ofTrustedCode(Ares1Policy.REPEATABLE);
        List<Annotation> supervised = annotations.ofSupervisedCode(Ares1Policy.REPEATABLE);
        for (String name : Ares1Policy.SINGLE) {
            Annotation nearest = annotations.nearest(name);
            trusted.addAll(nearest == null ? List.of() : List.of(nearest));
            supervised.addAll(annotations.ofSupervisedCode(name));
        }
        int extended = trusted.isEmpty() ? policy : Ares1Policy.addTo(policy, trusted);
        return supervised.isEmpty() ? extended : Agent.both(extended, Ares1Policy.addTo(extended, supervised));
    }

    private static String cover(Annotations annotations) {
        Annotation visibility = annotations.nearest(VISIBILITY);
        if (visibility != null && visibility.annotationType().getSimpleName().startsWith("Hidden")) {
            return "Hidden test failed.";
        }
        Annotation filter = annotations.nearest(ARES2 + "PrivilegedExceptionsOnly", ARES1 + "PrivilegedExceptionsOnly");
        return filter == null ? null : Annotations.attribute(filter, "value", String.class);
    }

    /** The cause would quote a file that supervised code has named, and may not read. */
    private static int untrustedPolicy(Annotation annotation) {
        try {
            return policy(annotation);
        } catch (IllegalArgumentException unusable) {
            throw new IllegalArgumentException("an annotation on supervised code names no usable policy.");
        }
    }

    private static int policy(Annotation annotation) {
        if (annotation == null) {
            return Agent.STARTING_POLICY;
        }
        String file = Annotations.attribute(annotation, "value", String.class);
        if (annotation.annotationType().getName().equals(OWN_POLICY)) {
            return file.isEmpty() ? Agent.STARTING_POLICY : Agent.policy(file);
        }
        if (!Annotations.attribute(annotation, "activated", Boolean.class)) {
            return Agent.OPEN_POLICY;
        }
        return file.isBlank() ? Agent.EMPTY_POLICY : Agent.policy(file);
    }

    private static long shorter(long limit, long other) {
        return limit == 0 || other == 0 ? limit + other : Math.min(limit, other);
    }

    /** The limit, or trusted code's nearest own one if that is longer. */
    private static long lengthened(long limit, Annotations annotations) {
        Annotation own = annotations.nearest(ANY_LIMIT);
        if (own == null || limit == 0) {
            return limit;
        }
        boolean lifts = timeLimit(own) == 0 && !own.annotationType().getName().equals(JUNIT_TIMEOUT);
        return lifts ? 0 : Math.max(limit, timeLimit(own));
    }

    private static long timeLimit(Annotation annotation) {
        long value = Annotations.attribute(annotation, "value", Long.class);
        if (value < 0) {
            throw new IllegalArgumentException("its time limit is negative (" + value + ").");
        }
        return value == 0 ? 0 : Math.max(1, Annotations.attribute(annotation, "unit", TimeUnit.class).toMillis(value));
    }

    /** The terms of a set-up or tear-down method, which may ask for more time than its test or class has. */
    public Terms forFixture(Method fixture) {
        long limit = lengthened(timeLimit, new Annotations(List.of(fixture)));
        return new Terms(name, policy, limit, hasBudget, isSupervised, cover, problem);
    }

    /** Whether a step may have to be ended, and so needs a thread that can be given up. */
    public boolean hasLimit() {
        return timeLimit > 0 || hasBudget;
    }

    /** What JUnit is given for what a step has thrown. */
    public Throwable forReport(Throwable thrown) {
        return thrown instanceof AresFailure own ? cover(own) : thrown;
    }

    public AssertionError cover(AresFailure failure) {
        return cover == null ? failure.forReport() : new AssertionError(cover);
    }

    /** Fails the test if it cannot run. */
    public void check() {
        if (problem != null) {
            throw new AssertionError(problem);
        }
    }
}
