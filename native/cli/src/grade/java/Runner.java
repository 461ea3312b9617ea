package io.github.aresagent.grade;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.platform.engine.FilterResult;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.TestSource;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.ClassSource;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.PostDiscoveryFilter;
import org.junit.platform.launcher.TagFilter;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/**
 * Runs the tests, and tells each event as it happens, in a line of URL-encoded fields.
 *
 * <p>The submission shares this JVM, and may join this package. So the file of events loses its name before any of the
 * submission is loaded, and nothing that leads to it can be called or read from outside.
 */
public final class Runner implements TestExecutionListener {
    private static final int MOST_CHARACTERS = 10_000;
    private static boolean hasBegun;

    private final FileOutputStream events;
    private final Path submission;

    private Runner(FileOutputStream events, Path submission) {
        this.events = events;
        this.submission = submission;
    }

    /** Takes the file for the events, the file with the orders, and the folder of the submission's classes. */
    public static void main(String[] arguments) throws IOException {
        if (hasBegun) {
            throw new IllegalStateException("the tests are running already");
        }
        hasBegun = true;
        Runner runner = new Runner(new FileOutputStream(arguments[0]), Path.of(arguments[2]));
        List<String> orders = Files.readAllLines(Path.of(arguments[1]));
        Files.delete(Path.of(arguments[0]));
        Files.delete(Path.of(arguments[1]));
        try {
            runner.run(orders);
        } catch (Throwable thrown) {
            runner.say("broken", runner.describe(thrown));
        } finally {
            // Neither a thread nor a shutdown hook that was left behind holds this up.
            System.out.flush();
            Runtime.getRuntime().halt(0);
        }
    }

    private void run(List<String> orders) {
        Launcher launcher = LauncherFactory.create();
        if (ClassLoader.getSystemResource("io/github/aresagent/AresExtension.class") == null) {
            throw new AssertionError("the agent has not brought its JUnit extension. Add ares-junit to the libraries.");
        }
        say("ready");

        var request = LauncherDiscoveryRequestBuilder.request();
        values(orders, "class").forEach(name -> request.selectors(DiscoverySelectors.selectClass(name)));
        if (!values(orders, "tag").isEmpty()) {
            request.filters(TagFilter.includeTags(values(orders, "tag")));
        }
        if (!values(orders, "without-tag").isEmpty()) {
            request.filters(TagFilter.excludeTags(values(orders, "without-tag")));
        }
        Set<String> over = new HashSet<>(values(orders, "over"));
        request.filters((PostDiscoveryFilter) it ->
                FilterResult.includedIf(!over.contains(it.getUniqueId().toString())));
        launcher.execute(request.build(), this);
        say("done");
    }

    private static List<String> values(List<String> orders, String key) {
        List<String> values = new ArrayList<>();
        for (String order : orders) {
            String text = URLDecoder.decode(order, UTF_8);
            if (text.startsWith(key + "=")) {
                values.add(text.substring(key.length() + 1));
            }
        }
        return values;
    }

    @Override
    public void testPlanExecutionStarted(TestPlan plan) {
        plan.getRoots().forEach(root -> announce(root, plan));
    }

    private void announce(TestIdentifier node, TestPlan plan) {
        dynamicTestRegistered(node);
        plan.getChildren(node).forEach(child -> announce(child, plan));
    }

    @Override
    public void dynamicTestRegistered(TestIdentifier node) {
        TestSource source = node.getSource().orElse(null);
        String type = source instanceof MethodSource it ? it.getClassName()
                : source instanceof ClassSource it ? it.getClassName() : "";
        say(node.isTest() ? "test" : "container", node.getUniqueId(), node.getParentId().orElse(""), type,
                source instanceof MethodSource it ? it.getMethodName() : "", cut(node.getDisplayName()));
    }

    @Override
    public void executionStarted(TestIdentifier node) {
        say("started", node.getUniqueId());
    }

    @Override
    public void executionSkipped(TestIdentifier node, String reason) {
        say("DISABLED", node.getUniqueId(), cut(String.valueOf(reason)));
    }

    @Override
    public void executionFinished(TestIdentifier node, TestExecutionResult result) {
        say(result.getStatus().name(), node.getUniqueId(), result.getThrowable().map(this::describe).orElse(""));
    }

    /** An assertion's message speaks for itself. Anything else gets its class, and its place in the submission. */
    private String describe(Throwable thrown) {
        try {
            if (thrown instanceof AssertionError && thrown.getMessage() != null) {
                return cut(thrown.getMessage());
            }
            for (StackTraceElement frame : thrown.getStackTrace()) {
                if (Files.exists(submission.resolve(frame.getClassName().replace('.', '/') + ".class"))) {
                    return cut(thrown.toString()) + " (" + frame.getFileName() + ":" + frame.getLineNumber() + ")";
                }
            }
            return cut(thrown.toString());
        } catch (Throwable unreadable) {
            return thrown.getClass().getName();
        }
    }

    private static String cut(String text) {
        return text.substring(0, Math.min(text.length(), MOST_CHARACTERS));
    }

    private void say(String... fields) {
        StringBuilder line = new StringBuilder();
        for (String field : fields) {
            line.append(line.length() == 0 ? "" : " ").append(URLEncoder.encode(field, UTF_8));
        }
        byte[] bytes = line.append('\n').toString().getBytes(UTF_8);
        synchronized (events) {
            try {
                events.write(bytes);
            } catch (IOException cause) {
                throw new UncheckedIOException(cause);
            }
        }
    }
}
