package io.github.aresagent.plugin;

import io.github.aresagent.internal.agent.AgentPath;
import java.io.File;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Starts the tests' JVM with the agent and their class path, and runs nothing in it. So a mistake stops the build in
 * the agent's words, where the build tool would only say that a JVM has died.
 */
final class EarlyCheck {
    /** A policy may name the classes of these. */
    private static final Pattern ADDED_MODULES = Pattern.compile("--add-modules[=\\s]+((?:[\\w.]+,?)+)(?![\\w-])");
    private static final Pattern WARNING = Pattern.compile("(?m)^  warning: +(.*)");

    private EarlyCheck() {
    }

    /** Those of {@code ares check}. */
    static List<String> warnings(TestRun run, PolicyFile policy) throws IOException, SetupException {
        String ares = Bundle.unpack("ares", run.folder().toPath()).toString();
        List<String> command = new ArrayList<>(List.of(ares, "check"));
        command.addAll(properties(run, policy));
        command.addAll(List.of("--", policy.file().getPath()));
        // The command only guesses where the main output is, and the agent is told.
        return WARNING.matcher(Programs.run(command, directory(run))).results().map(found -> found.group(1))
                .filter(warning -> !warning.startsWith("there is no target/classes")).toList();
    }

    /** The build's {@code -D} flags that the policy uses. */
    private static List<String> properties(TestRun run, PolicyFile policy) {
        return run.ownArguments().stream().filter(flag -> flag.startsWith("-D") && flag.contains("=")
                && policy.text().contains("${property." + flag.substring(2, flag.indexOf('=')) + "}")).toList();
    }

    /** Surefire makes it only later, and one for each fork if its name has a placeholder. */
    private static File directory(TestRun run) {
        File directory = run.workingDirectory().getPath().contains("${") ? run.folder() : run.workingDirectory();
        directory.mkdirs();
        return directory;
    }

    static void run(TestRun run, PolicyFile policy, AgentPath agent) throws IOException, SetupException {
        // A class path can be too long for a command line.
        String classPath = run.classPath().stream().map(File::getPath).collect(Collectors.joining(File.pathSeparator));
        String quoted = classPath.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n");
        byte[] text = ("-cp \"" + quoted + "\"").getBytes(Charset.forName(System.getProperty("native.encoding")));
        Path arguments = Bundle.put(run.folder().toPath().resolve(run.name() + ".args"), text);

        List<String> command = new ArrayList<>(List.of(run.java().getPath(), agent.toString(), "@" + arguments));
        ADDED_MODULES.matcher(String.join(" ", run.ownArguments())).results()
                .forEach(found -> command.add("--add-modules=" + found.group(1)));
        command.addAll(properties(run, policy));
        command.addAll(List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData", "--version"));
        try {
            Programs.run(command, directory(run));
        } finally {
            Files.deleteIfExists(arguments);
        }
    }
}
