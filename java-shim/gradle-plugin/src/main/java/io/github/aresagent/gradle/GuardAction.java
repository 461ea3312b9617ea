package io.github.aresagent.gradle;

import io.github.aresagent.plugin.AgentOptions;
import io.github.aresagent.plugin.Guard;
import io.github.aresagent.plugin.Platform;
import io.github.aresagent.plugin.PolicyFile;
import io.github.aresagent.plugin.SetupException;
import io.github.aresagent.plugin.TestRun;
import java.io.File;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import org.gradle.api.Action;
import org.gradle.api.GradleException;
import org.gradle.api.Project;
import org.gradle.api.Task;
import org.gradle.api.logging.Logger;
import org.gradle.api.provider.Provider;
import org.gradle.api.specs.Spec;
import org.gradle.api.tasks.testing.Test;

/** Adds the agent just before the tests start. It keeps no project, which the configuration cache could not store. */
final class GuardAction implements Action<Task>, Spec<Task> {
    private final PolicyFile policy;
    private final Provider<Boolean> isLearning;
    private final Provider<File> folder;
    private final Provider<Set<File>> mainOutput;
    private final Set<File> mainSources;
    private final Set<File> testSources;
    private final Map<String, String> options;

    GuardAction(Project project, Test test, PolicyFile policy, Provider<Boolean> isLearning) {
        this.policy = policy;
        this.isLearning = isLearning;
        this.folder = project.provider(() -> folder(project));
        this.mainOutput = project.provider(() -> Submission.output(project, test));
        this.mainSources = Submission.sources(project);
        this.testSources = Submission.testSources(project);
        this.options = AgentOptions.read(name -> AresPlugin.property(project, name));
    }

    static File folder(Project project) {
        return project.getLayout().getBuildDirectory().dir("ares").get().getAsFile();
    }

    Map<String, String> options() {
        return options;
    }

    /** Whether earlier results will do. */
    @Override
    public boolean isSatisfiedBy(Task test) {
        return !isLearning.get();
    }

    @Override
    public void execute(Task task) {
        Test test = (Test) task;
        Set<File> classPath = test.getClasspath().getFiles();
        if (classPath.stream().noneMatch(entry -> entry.getName().startsWith("ares-junit-"))) {
            throw new GradleException("ares: the class path of " + test.getPath() + " lacks the JUnit extension, which"
                    + " keeps the time limit. Build it on the runtimeClasspath of a source set other than main.");
        }
        Ares2Setup.leaveOutAgent(test);
        File java = test.getJavaLauncher().get().getExecutablePath().getAsFile();
        Set<File> testFolders = new LinkedHashSet<>(testSources);
        testFolders.add(test.getReports().getJunitXml().getOutputLocation().get().getAsFile());
        testFolders.add(test.getReports().getHtml().getOutputLocation().get().getAsFile());
        TestRun run = new TestRun(test.getName(), folder.get(), java, test.getWorkingDir(), test.getAllJvmArgs(),
                classPath, mainOutput.get(), mainSources, testFolders, options);
        Logger log = test.getLogger();
        try {
            test.jvmArgs(new Guard(Platform.current(), policy, isLearning.get(), log::lifecycle, log::error)
                    .arguments(run));
        } catch (SetupException cause) {
            throw new GradleException(cause.getMessage());
        }
    }
}
