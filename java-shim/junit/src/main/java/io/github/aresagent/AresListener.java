package io.github.aresagent;

import io.github.aresagent.internal.agent.Agent;
import io.github.aresagent.internal.platform.Autodetection;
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
        for (TestIdentifier root : plan.getRoots()) {
            plan.getDescendants(root).forEach(test -> test.getSource().ifPresent(AresListener::readPolicy));
        }
        Session.begin();
    }

    @Override
    public void testPlanExecutionFinished(TestPlan plan) {
        Session.end();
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
            System.err.println("ares: JUnit did not load " + Autodetection.EXTENSION + ", so the run ends here. Check "
                    + Autodetection.INCLUDE + " and " + Autodetection.EXCLUDE + ".");
            Runtime.getRuntime().halt(1);
        }
    }

    @Override
    public void executionFinished(TestIdentifier finished, TestExecutionResult result) {
        if (isEngine(UniqueId.parse(finished.getUniqueId()).getLastSegment())) {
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
