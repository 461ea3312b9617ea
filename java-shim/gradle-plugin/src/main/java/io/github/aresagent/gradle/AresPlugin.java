package io.github.aresagent.gradle;

import io.github.aresagent.plugin.Bundle;
import io.github.aresagent.plugin.PolicyFile;
import java.io.File;
import java.util.ArrayList;
import java.util.List;
import org.gradle.api.Plugin;
import org.gradle.api.Project;
import org.gradle.api.file.FileCollection;
import org.gradle.api.plugins.ExtraPropertiesExtension;
import org.gradle.api.plugins.JavaPlugin;
import org.gradle.api.provider.Provider;
import org.gradle.api.tasks.SourceSet;
import org.gradle.api.tasks.SourceSetContainer;
import org.gradle.api.tasks.compile.CompileOptions;
import org.gradle.api.tasks.compile.JavaCompile;
import org.gradle.api.tasks.testing.Test;
import org.gradle.api.tasks.testing.logging.TestExceptionFormat;

/** Runs every {@link Test} task of a project under the agent. */
public final class AresPlugin implements Plugin<Project> {
    /** For Gradle. */
    public AresPlugin() {
    }

    @Override
    public void apply(Project project) {
        project.getPluginManager().apply(JavaPlugin.class);
        var unpack = project.getTasks().register("aresUnpack", Unpack.class, task -> {
            task.getJar().set(project.getLayout().getBuildDirectory().file("ares/" + Unpack.JAR));
            task.getEmptyFolder().set(project.getLayout().getBuildDirectory().dir("ares/no-processors"));
        });
        FileCollection extension = project.files(unpack.flatMap(Unpack::getJar));
        project.getExtensions().getByType(SourceSetContainer.class).configureEach(sources -> {
            if (!SourceSet.isMain(sources)) {
                project.getDependencies().add(sources.getImplementationConfigurationName(), extension);
            }
        });
        // Or the console would only name the class of a failure. The build script can still say otherwise.
        project.getTasks().withType(Test.class).configureEach(test -> {
            test.getTestLogging().setExceptionFormat(TestExceptionFormat.FULL);
            test.getTestLogging().setShowStackTraces(false);
        });

        project.afterEvaluate(evaluated -> {
            FileCollection noProcessors = project.files(unpack.flatMap(Unpack::getEmptyFolder));
            project.getTasks().withType(JavaCompile.class).configureEach(task -> shield(task, noProcessors));
            Ares2Setup.leaveOutAspects(project);
            guardTests(project);
        });
    }

    /** With an empty processor path, javac runs the plug-ins of its class path, in Gradle's unguarded JVM. */
    private static void shield(JavaCompile task, FileCollection noProcessors) {
        CompileOptions options = task.getOptions();
        FileCollection own = options.getAnnotationProcessorPath();
        options.setAnnotationProcessorPath(own == null ? noProcessors : own.plus(noProcessors));
    }

    private static void guardTests(Project project) {
        List<File> folders = new ArrayList<>();
        for (Project it = project; it != null; it = it.getParent()) {
            folders.add(it.getProjectDir());
        }
        PolicyFile policy = PolicyFile.find(property(project, PolicyFile.PROPERTY), folders, project.getProjectDir());
        Provider<Boolean> isLearning = LearnTasks.register(project, policy);
        project.getTasks().withType(Test.class).configureEach(test -> {
            GuardAction guard = new GuardAction(project, test, policy, isLearning);
            test.getInputs().property("ares.version", Bundle.VERSION);
            test.getInputs().property("ares.policy", policy.text());
            test.getInputs().property("ares.options", guard.options());
            test.getInputs().property("ares.learning", isLearning);
            test.getOutputs().upToDateWhen(guard);
            test.getOutputs().cacheIf("no policy is being learned", guard);
            test.doFirst("guard with ares", guard);
        });
    }

    /**
     * From {@code -P}, {@code gradle.properties} or {@code ext} of the nearest project that has it, or else from
     * {@code -D}. Gradle 10's {@code findProperty} no longer asks a project's parents.
     */
    static String property(Project project, String name) {
        for (Project it = project; it != null; it = it.getParent()) {
            ExtraPropertiesExtension own = it.getExtensions().getExtraProperties();
            if (own.has(name) && own.get(name) != null) {
                return own.get(name).toString();
            }
        }
        return project.getProviders().systemProperty(name).getOrNull();
    }
}
