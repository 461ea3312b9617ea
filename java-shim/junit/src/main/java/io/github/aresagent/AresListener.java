package io.github.aresagent;

import io.github.aresagent.internal.agent.Agent;
import io.github.aresagent.internal.agent.Host;
import io.github.aresagent.internal.platform.Autodetection;
import io.github.aresagent.internal.platform.Collecting;
import io.github.aresagent.internal.runs.Session;
import io.github.aresagent.internal.terms.Terms;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.platform.commons.JUnitException;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.TestSource;
import org.junit.platform.engine.UniqueId;
import org.junit.platform.engine.support.descriptor.ClassSource;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;

/** Gets the JVM ready for a plan of tests. It uses nothing that the launcher 1.3 of Surefire 2.22 lacks. */
public final class AresListener implements TestExecutionListener {
    private static final String JUPITER = "junit-jupiter";
    private static final String VINTAGE = "junit-vintage";
    /** A suite only holds other engines, and ArchUnit only reads class files. */
    private static final List<String> ENGINES = List.of(JUPITER, VINTAGE, "jqwik", "junit-platform-suite", "archunit");

    /** How many running Jupiter engines have loaded the extension. */
    private static final AtomicInteger EXTENSIONS = new AtomicInteger();

    /** For JUnit's service loader. */
    public AresListener() {
        Agent.refuseSupervisedCaller();
        try {
            Class.forName("org.junit.platform.launcher.LauncherSession");
        } catch (ClassNotFoundException loadsNoDiscoveryListener) {
            Autodetection.switchOn(LauncherDiscoveryRequestBuilder.request().build().getConfigurationParameters());
        }
    }

    static void noteExtension() {
        Agent.refuseSupervisedCaller();
        EXTENSIONS.incrementAndGet();
    }

    /** Has the agent read, and protect, every annotated policy before supervised code could change one. */
    @Override
    public void testPlanExecutionStarted(TestPlan plan) {
        Session.begin();
        List<TestIdentifier> tests = plan.getRoots().stream().flatMap(it -> plan.getDescendants(it).stream()).toList();
        tests.forEach(AresListener::requireKnownEngine);
        Collecting.prepare();
        tests.forEach(test -> test.getSource().ifPresent(AresListener::readPolicy));
    }

    @Override
    public void testPlanExecutionFinished(TestPlan plan) {
        Session.end();
    }

    private static void requireKnownEngine(TestIdentifier test) {
        String engine = engineOf(test);
        if (Host.IS_UNGUARDED || isEngine(UniqueId.parse(test.getUniqueId()).getLastSegment())) {
            return;
        }
        if (!ENGINES.contains(engine)) {
            Session.giveUp(test.getDisplayName() + " runs on the engine " + engine + ", where ares cannot end a test or"
                    + " fail it for a denial that was caught. No test has run. Use JUnit 4, JUnit Jupiter or jqwik.");
        }
        // It is the agent that has JUnit 4 call the extension.
        if (VINTAGE.equals(engine) && Agent.problem() != null) {
            Session.giveUp(Agent.problem());
        }
    }

    private static void readPolicy(TestSource source) {
        try {
            if (source instanceof MethodSource method) {
                Terms.of(List.of(method.getJavaMethod()));
            } else if (source instanceof ClassSource type) {
                Terms.of(List.of(type.getJavaClass()));
            }
        } catch (JUnitException notJava) {
            // Another engine's test, whose source is only a name.
        }
    }

    /** The last resort. A listener cannot fail a test, and no test may pass unwatched. */
    @Override
    public void executionStarted(TestIdentifier test) {
        if (test.isTest() && EXTENSIONS.get() == 0 && JUPITER.equals(engineOf(test))) {
            Session.giveUp("JUnit did not load " + Autodetection.EXTENSION + ", so the run ends here. Check "
                    + Autodetection.INCLUDE + " and " + Autodetection.EXCLUDE + ".");
        }
    }

    @Override
    public void executionFinished(TestIdentifier finished, TestExecutionResult result) {
        if (finished.isContainer() && isEngine(UniqueId.parse(finished.getUniqueId()).getLastSegment())) {
            Autodetection.restore();
            if (JUPITER.equals(engineOf(finished)) && EXTENSIONS.get() > 0) {
                EXTENSIONS.decrementAndGet();
            }
        }
    }

    /** The innermost engine: a suite has others within it. */
    private static String engineOf(TestIdentifier test) {
        String engine = null;
        for (UniqueId.Segment segment : UniqueId.parse(test.getUniqueId()).getSegments()) {
            engine = isEngine(segment) ? segment.getValue() : engine;
        }
        return engine;
    }

    private static boolean isEngine(UniqueId.Segment segment) {
        return segment.getType().equals("engine");
    }
}
