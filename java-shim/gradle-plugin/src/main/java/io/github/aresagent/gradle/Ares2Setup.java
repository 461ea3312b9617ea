package io.github.aresagent.gradle;

import io.github.aresagent.plugin.Ares2;
import java.io.File;
import java.util.List;
import org.gradle.api.Project;
import org.gradle.api.artifacts.Configuration;
import org.gradle.api.artifacts.Dependency;
import org.gradle.api.tasks.SourceSet;
import org.gradle.api.tasks.SourceSetContainer;
import org.gradle.api.tasks.testing.Test;

/** Takes {@link Ares2}'s enforcement out of a build. */
final class Ares2Setup {
    private Ares2Setup() {
    }

    /** Moves it from the aspects of FreeFair's AspectJ plugins to the libraries that are only compiled against. */
    static void leaveOutAspects(Project project) {
        for (SourceSet sources : project.getExtensions().getByType(SourceSetContainer.class)) {
            Configuration aspects = project.getConfigurations().findByName(sources.getTaskName(null, "aspect"));
            for (Dependency aspect : aspects == null ? List.<Dependency>of() : List.copyOf(aspects.getDependencies())) {
                if (Ares2.isReplaced(aspect.getGroup(), aspect.getName())) {
                    aspects.getDependencies().remove(aspect);
                    project.getDependencies().add(sources.getCompileOnlyConfigurationName(), aspect);
                }
            }
        }
    }

    static void leaveOutAgent(Test test) {
        File directory = test.getWorkingDir();
        if (Ares2.isReplacedIn(test.getAllJvmArgs(), directory)) {
            test.getLogger().lifecycle(Ares2.NOTICE);
            test.setJvmArgs(Ares2.leaveOut(test.getJvmArgs(), directory));
            test.getJvmArgumentProviders().replaceAll(own -> () -> Ares2.leaveOut(own.asArguments(), directory));
        }
    }
}
