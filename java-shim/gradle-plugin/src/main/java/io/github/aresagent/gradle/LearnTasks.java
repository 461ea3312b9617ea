package io.github.aresagent.gradle;

import io.github.aresagent.plugin.Learning;
import io.github.aresagent.plugin.PolicyFile;
import io.github.aresagent.plugin.SetupException;
import org.gradle.api.Action;
import org.gradle.api.GradleException;
import org.gradle.api.Project;
import org.gradle.api.Task;
import org.gradle.api.provider.Provider;
import org.gradle.api.tasks.TaskContainer;
import org.gradle.api.tasks.TaskProvider;
import org.gradle.api.tasks.testing.Test;

/** {@code aresLearn}. Projects that share a policy share one task that writes it, after the tests of them all. */
final class LearnTasks {
    private LearnTasks() {
    }

    /** Returns whether this build learns the policy. */
    static Provider<Boolean> register(Project project, PolicyFile policy) {
        TaskProvider<Task> writer = writer(project, policy);
        var tests = project.getTasks().withType(Test.class);
        writer.configure(task -> {
            task.dependsOn(tests);
            task.getInputs().files(project.provider(
                    () -> tests.getNames().stream().map(it -> Learning.log(GuardAction.folder(project), it)).toList()));
        });
        project.getTasks().register("aresLearn", task -> {
            task.setGroup("verification");
            task.setDescription("Runs the tests with nothing denied, and writes the policy that they need.");
            task.dependsOn(writer);
        });
        return project.provider(() -> project.getGradle().getTaskGraph().hasTask(writer.get()));
    }

    private static TaskProvider<Task> writer(Project project, PolicyFile policy) {
        Project owner = project;
        while (!owner.getProjectDir().equals(policy.projectFolder())) {
            owner = owner.getParent();
        }
        String file = owner.relativePath(policy.file());
        String name = "aresWritePolicy" + (file.equals("policy.yaml") ? "" : Integer.toHexString(file.hashCode()));
        TaskContainer tasks = owner.getTasks();
        return tasks.getNames().contains(name) ? tasks.named(name)
                : tasks.register(name, task -> task.doLast(new Write(policy)));
    }

    private static final class Write implements Action<Task> {
        private final PolicyFile policy;

        Write(PolicyFile policy) {
            this.policy = policy;
        }

        @Override
        public void execute(Task task) {
            try {
                task.getLogger().lifecycle(Learning.finish(policy, task.getInputs().getFiles().getFiles()));
            } catch (SetupException cause) {
                throw new GradleException(cause.getMessage());
            }
        }
    }
}
