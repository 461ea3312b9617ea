package io.github.aresagent.maven;

import io.github.aresagent.plugin.AgentOptions;
import io.github.aresagent.plugin.Ares2;
import io.github.aresagent.plugin.Guard;
import io.github.aresagent.plugin.Learning;
import io.github.aresagent.plugin.Platform;
import io.github.aresagent.plugin.SetupException;
import io.github.aresagent.plugin.TestRun;
import java.io.File;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.maven.artifact.Artifact;
import org.apache.maven.execution.MojoExecutionEvent;
import org.apache.maven.plugin.logging.Log;
import org.apache.maven.project.MavenProject;
import org.apache.maven.toolchain.Toolchain;
import org.apache.maven.toolchain.ToolchainManager;

/** A goal that is about to start JVMs for tests. */
final class TestGoal {
    private final MojoExecutionEvent goal;
    private final MavenProject project;
    private final Parameters parameters;
    private final ToolchainManager toolchains;

    TestGoal(MojoExecutionEvent goal, ToolchainManager toolchains) {
        this.goal = goal;
        this.project = goal.getProject();
        this.parameters = new Parameters(goal);
        this.toolchains = toolchains;
    }

    /** Surefire's or Failsafe's. */
    void guardSurefire() throws SetupException {
        if (runsNoTest()) {
            return;
        }
        requireFork();
        File directory = parameters.get("workingDirectory") instanceof File named ? named : project.getBasedir();
        // Surefire would fill this in later, and leave it in the line of a build that lacks the property.
        String late = project.getProperties().getProperty("argLine", "");
        String line = parameters.text("argLine").replace("@{argLine}", late);
        List<String> own = ArgLine.split(line);
        if (Ares2.isReplacedIn(own, directory)) {
            goal.getMojo().getLog().info(Ares2.NOTICE);
            own = Ares2.leaveOut(own, directory);
            line = ArgLine.join(own);
        }
        parameters.set("argLine", (line + " " + ArgLine.join(arguments(directory, own))).strip());
    }

    void guardPit() throws SetupException {
        if (!parameters.isSet("skip") && !parameters.isSet("skipTests") && !"pom".equals(project.getPackaging())) {
            List<String> arguments = parameters.list("jvmArgs");
            arguments.addAll(arguments(project.getBasedir(), List.copyOf(arguments)));
            parameters.set("jvmArgs", arguments);
        }
    }

    /** As Surefire decides it. A shared policy may name classes that a module without tests does not have. */
    private boolean runsNoTest() throws SetupException {
        for (String flag : List.of("skip", "skipTests", "skipITs", "skipExec")) {
            if (parameters.isSet(flag)) {
                return true;
            }
        }
        boolean scansJars = parameters.get("dependenciesToScan") instanceof String[] jars && jars.length > 0;
        return !scansJars && !testClasses().exists();
    }

    private File testClasses() throws SetupException {
        return parameters.get("testClassesDirectory") instanceof File named ? named
                : new File(project.getBuild().getTestOutputDirectory());
    }

    private void requireFork() throws SetupException {
        String count = parameters.text("forkCount");
        String mode = parameters.text("forkMode");
        String cause = count.matches("[-+]?[0.]+C?") ? "forkCount=" + count
                : mode.matches("(?i)never|none") ? "forkMode=" + mode : null;
        if (cause != null) {
            throw new SetupException("with " + cause + " the tests would run in Maven's own JVM, which cannot be"
                    + " guarded. Remove that setting.");
        }
    }

    private List<String> arguments(File directory, List<String> own) throws SetupException {
        GuardedProject guarded = GuardedProject.of(project);
        Submission submission = new Submission(goal.getSession(), project);
        Set<File> output = submission.output();
        if (parameters.get("classesDirectory") instanceof File named) {
            output.add(named);
        }
        List<File> classPath = new ArrayList<>(List.of(testClasses()));
        classPath.addAll(output);
        project.getArtifacts().stream().map(Artifact::getFile).forEach(classPath::add);
        if (parameters.get("additionalClasspathElements") instanceof String[] further) {
            List.of(further).forEach(entry -> classPath.add(new File(entry)));
        }

        String name = (goal.getExecution().getGoal() + "-" + goal.getExecution().getExecutionId())
                .replaceFirst("-default(-.*)?$", "").replaceAll("[^\\w-]", "_");
        TestRun run = new TestRun(name, new File(project.getBuild().getDirectory(), "ares"), java(), directory, own,
                classPath, output, submission.sources(), testFolders(),
                AgentOptions.read(property -> GuardedProject.property(goal.getSession(), project, property)));
        guarded.learningLogs().add(Learning.log(run.folder(), name));
        Log log = goal.getMojo().getLog();
        return new Guard(Platform.current(), guarded.policy(), guarded.isLearning(), log::info, log::warn)
                .arguments(run);
    }

    private List<File> testFolders() throws SetupException {
        List<File> folders = new ArrayList<>(project.getTestCompileSourceRoots().stream().map(File::new).toList());
        if (parameters.get("reportsDirectory") instanceof File reports) {
            folders.add(reports);
        }
        return folders;
    }

    /** The one that Surefire will choose. */
    private File java() throws SetupException {
        if (!parameters.text("jvm").isEmpty()) {
            return new File(parameters.text("jvm"));
        }
        Toolchain toolchain = toolchains.getToolchainFromBuildContext("jdk", goal.getSession());
        if (parameters.get("jdkToolchain") instanceof Map<?, ?> asked) {
            Map<String, String> needs = new HashMap<>();
            asked.forEach((key, value) -> needs.put(String.valueOf(key), String.valueOf(value)));
            List<Toolchain> fitting = toolchains.getToolchains(goal.getSession(), "jdk", needs);
            toolchain = fitting.isEmpty() ? toolchain : fitting.get(0);
        }
        String java = toolchain == null ? null : toolchain.findTool("java");
        return java == null ? new File(System.getProperty("java.home"), "bin/java") : new File(java);
    }
}
