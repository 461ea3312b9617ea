package io.github.aresagent.plugin;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.aresagent.internal.agent.AgentPath;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Gets a run of tests ready: unpacks the agent, checks the policy, and gives the arguments for the tests' JVM. */
public record Guard(Platform platform, PolicyFile policy, boolean isLearning, Consumer<String> info,
        Consumer<String> warn) {
    private static final Pattern LAUNCHED = Pattern.compile("\"-agentpath:([^\"=]+)=[^\"]*launcher=ares[,\"]");

    private static final String NOTICE = """
            ************************************************************************
            ares: THESE TESTS RUN UNGUARDED. The agent needs Linux.
            Nothing is denied here, so code that passes may still fail when it is
            graded. Run only code that you trust, and never grade on this machine.
            ************************************************************************""";

    public List<String> arguments(TestRun run) throws SetupException {
        if (run.ownArguments().stream().anyMatch(it -> it.contains("-agentpath:") && it.contains("libares"))) {
            throw new SetupException("the build gives the tests' JVM an -agentpath for ares, and the plugin adds its"
                    + " own. Remove that flag. " + PolicyFile.PROPERTY + " names another policy than policy.yaml.");
        }
        policy.requireNoOther();
        if (!isLearning) {
            policy.requireIfNamed();
        }
        try {
            return platform == Platform.LAPTOP ? withoutAgent() : withAgent(run);
        } catch (IOException cause) {
            throw new SetupException("cannot get the agent ready in " + run.folder() + ": " + cause);
        } catch (IllegalArgumentException unspellable) {
            throw new SetupException(unspellable.getMessage());
        }
    }

    private List<String> withoutAgent() throws SetupException {
        if (isLearning) {
            throw new SetupException("learning a policy takes the agent, which needs Linux. Use a container or WSL.");
        }
        NOTICE.lines().forEach(warn);
        return List.of("-Dares.timeout=" + Timeouts.millisecondsIn(policy));
    }

    private List<String> withAgent(TestRun run) throws IOException, SetupException {
        List<File> submission = new ArrayList<>(run.mainOutput());
        submission.addAll(run.mainSources());
        policy.requireUntouched(submission);

        Path folder = run.folder().toPath();
        AgentPath agent =
                new AgentPath(AgentPath.Reader.BUILD_TOOL, run.workingDirectory(), library(folder), policyFor(run));
        for (File output : run.mainOutput()) {
            agent.path("main", output.toPath());
        }
        for (File tests : run.testFolders()) {
            agent.path("tests", tests.toPath());
        }
        AgentOptions.add(run.options(), agent);
        EarlyCheck.run(run, policy, agent);

        Path log = isLearning ? Learning.log(run.folder(), run.name()).toPath() : folder.resolve(run.name() + ".jsonl");
        Files.deleteIfExists(log);
        agent.path("audit", log);
        if (isLearning) {
            agent.option("mode=audit");
            warn.accept("ares: learning a policy, so nothing is denied in these tests");
        } else {
            announce(run);
        }
        List<String> arguments = new ArrayList<>(AgentPath.LOOP_FLAGS);
        arguments.add(agent.toString());
        return arguments;
    }

    private void announce(TestRun run) throws IOException, SetupException {
        List<String> unsupported = Frameworks.unsupportedIn(run.classPath());
        if (!unsupported.isEmpty()) {
            warn.accept("ares: the class path has " + String.join(" and ", unsupported) + ". ares cannot guard the tests"
                    + " of such a framework, and stops the run if there are any.");
        } else if (policy.exists()) {
            info.accept("ares " + Bundle.VERSION + " guards these tests with " + policy.file());
        } else {
            info.accept("ares " + Bundle.VERSION + " guards these tests. There is no " + policy.file()
                    + ", so everything is denied and a test may take 10 s.");
        }
        if (policy.exists()) {
            EarlyCheck.warnings(run, policy).forEach(warning -> warn.accept("ares: warning: " + warning));
        }
    }

    /** Under {@code ares run} it is that command's. The same library is loaded once, and two would both be at work. */
    private static Path library(Path folder) throws IOException, SetupException {
        Matcher launched = LAUNCHED.matcher(System.getenv().getOrDefault("JAVA_TOOL_OPTIONS", ""));
        return launched.find() ? Path.of(launched.group(1)) : Bundle.unpack("libares.so", folder);
    }

    private Path policyFor(TestRun run) throws IOException, SetupException {
        if (isLearning) {
            return Learning.begin(policy.file(), run);
        }
        return policy.exists() ? policy.file().toPath()
                : Bundle.put(run.folder().toPath().resolve("default.yaml"), PolicyFile.DEFAULT.getBytes(UTF_8));
    }
}
