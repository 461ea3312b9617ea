package io.github.aresagent;

import java.io.InputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.platform.commons.JUnitException;
import org.junit.platform.engine.ConfigurationParameters;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.TestSource;
import org.junit.platform.engine.UniqueId;
import org.junit.platform.engine.support.descriptor.ClassSource;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.LauncherDiscoveryListener;
import org.junit.platform.launcher.LauncherDiscoveryRequest;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;

/**
 * Switches {@link AresExtension} on, and keeps it on. JUnit loads discovery listeners whatever its configuration says,
 * and system properties beat every properties file.
 */
public final class AresActivation implements LauncherDiscoveryListener, TestExecutionListener {
    private static final String ENABLED = "junit.jupiter.extensions.autodetection.enabled";
    private static final String INCLUDE = "junit.jupiter.extensions.autodetection.include";
    private static final String EXCLUDE = "junit.jupiter.extensions.autodetection.exclude";
    private static final String EXTENSION = "io.github.aresagent.AresExtension";
    private static final String JUPITER = "junit-jupiter";

    /** The system properties as they were settled before any supervised code ran. A null value is an absent one. */
    private static final Map<String, String> PINNED = new HashMap<>();
    /** How many running Jupiter engines have loaded the extension. */
    private static final AtomicInteger EXTENSIONS = new AtomicInteger();

    /** For JUnit's service loader. */
    public AresActivation() {
        refuseSupervisedCaller();
    }

    static void noteExtension() {
        refuseSupervisedCaller();
        EXTENSIONS.incrementAndGet();
    }

    private static void refuseSupervisedCaller() {
        Agent.problem();
    }

    @Override
    public void launcherDiscoveryStarted(LauncherDiscoveryRequest request) {
        ConfigurationParameters parameters = request.getConfigurationParameters();
        synchronized (PINNED) {
            if (PINNED.isEmpty()) {
                pin(parameters);
                shieldSurefire();
            }
        }
        restore();
        if (!parameters.getBoolean(ENABLED).orElse(false)) {
            throw new IllegalStateException("ares: the build sets " + ENABLED + " to false, which would switch "
                    + EXTENSION + " off. Remove that setting.");
        }
    }

    /** Adds the extension to those that the build detects. From 5.12 on, no other comes with it. */
    private static void pin(ConfigurationParameters parameters) {
        boolean detectsOthers = parameters.getBoolean(ENABLED).orElse(false);
        String others = parameters.get(INCLUDE).orElse(null);
        PINNED.put(INCLUDE, !detectsOthers ? EXTENSION : others == null ? null : others + "," + EXTENSION);
        PINNED.put(EXCLUDE, System.getProperty(EXCLUDE));
        PINNED.put(ENABLED, "true");
    }

    /** Surefire takes its commands from standard input. A program that waits there for a user would swallow them. */
    private static void shieldSurefire() {
        if (System.getProperty("sun.java.command", "").contains("surefire")) {
            System.setIn(InputStream.nullInputStream());
        }
    }

    /** Supervised code can set system properties too, for an engine that has yet to start. */
    private static void restore() {
        synchronized (PINNED) {
            for (Map.Entry<String, String> property : PINNED.entrySet()) {
                if (property.getValue() == null) {
                    System.clearProperty(property.getKey());
                } else {
                    System.setProperty(property.getKey(), property.getValue());
                }
            }
        }
    }

    /** Has the agent read, and protect, every annotated policy before supervised code could change one. */
    @Override
    public void testPlanExecutionStarted(TestPlan plan) {
        for (TestIdentifier root : plan.getRoots()) {
            plan.getDescendants(root).forEach(test -> test.getSource().ifPresent(AresActivation::readPolicy));
        }
    }

    private static void readPolicy(TestSource source) {
        try {
            if (source instanceof MethodSource method) {
                Settings.of(List.of(method.getJavaMethod()));
            } else if (source instanceof ClassSource type) {
                Settings.of(List.of(type.getJavaClass()));
            }
        } catch (JUnitException notJava) {
            // Another engine's test, whose source is only a name.
        }
    }

    /** The last resort. A listener cannot fail a test, and no test may pass unwatched. */
    @Override
    public void executionStarted(TestIdentifier test) {
        if (test.isTest() && EXTENSIONS.get() == 0 && JUPITER.equals(engineOf(test))) {
            System.err.println("ares: JUnit did not load " + EXTENSION + ", so the run ends here. Check " + INCLUDE
                    + " and " + EXCLUDE + ".");
            Runtime.getRuntime().halt(1);
        }
    }

    @Override
    public void executionFinished(TestIdentifier finished, TestExecutionResult result) {
        if (isEngine(finished.getUniqueIdObject().getLastSegment())) {
            restore();
            if (JUPITER.equals(engineOf(finished)) && EXTENSIONS.get() > 0) {
                EXTENSIONS.decrementAndGet();
            }
        }
    }

    /** The innermost engine: a suite has others within it. */
    private static String engineOf(TestIdentifier test) {
        String engine = null;
        for (UniqueId.Segment segment : test.getUniqueIdObject().getSegments()) {
            engine = isEngine(segment) ? segment.getValue() : engine;
        }
        return engine;
    }

    private static boolean isEngine(UniqueId.Segment segment) {
        return segment.getType().equals("engine");
    }
}
