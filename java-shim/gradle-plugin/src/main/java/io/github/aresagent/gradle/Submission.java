package io.github.aresagent.gradle;

import java.io.File;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.Locale;
import java.util.Set;
import org.gradle.api.Project;
import org.gradle.api.artifacts.component.ProjectComponentIdentifier;
import org.gradle.api.artifacts.result.ResolvedArtifactResult;
import org.gradle.api.file.FileCollection;
import org.gradle.api.tasks.SourceSet;
import org.gradle.api.tasks.SourceSetContainer;
import org.gradle.api.tasks.testing.Test;

/** The main code of a project, and of the build's other projects that its tests use. */
final class Submission {
    private Submission() {
    }

    static Set<File> output(Project project, Test test) {
        Set<File> output = new LinkedHashSet<>(main(project).getOutput().getFiles());
        FileCollection tests = test.getTestClassesDirs();
        for (SourceSet sources : project.getExtensions().getByType(SourceSetContainer.class)) {
            if (tests != null && !Collections.disjoint(tests.getFiles(), sources.getOutput().getFiles())) {
                var classPath = project.getConfigurations().getByName(sources.getRuntimeClasspathConfigurationName());
                var ofProjects = classPath.getIncoming()
                        .artifactView(view -> view.componentFilter(ProjectComponentIdentifier.class::isInstance));
                for (ResolvedArtifactResult artifact : ofProjects.getArtifacts()) {
                    if (!isForTests(artifact)) {
                        output.add(artifact.getFile());
                    }
                }
            }
        }
        return output;
    }

    static Set<File> sources(Project project) {
        return main(project).getAllSource().getSrcDirs();
    }

    /** Those of {@code test}, and of further source sets such as Artemis's {@code behaviorTest}. */
    static Set<File> testSources(Project project) {
        Set<File> folders = new LinkedHashSet<>();
        for (SourceSet sources : project.getExtensions().getByType(SourceSetContainer.class)) {
            if (sources.getName().toLowerCase(Locale.ROOT).contains("test")) {
                folders.addAll(sources.getJava().getSrcDirs());
            }
        }
        return folders;
    }

    private static SourceSet main(Project project) {
        return project.getExtensions().getByType(SourceSetContainer.class).getByName(SourceSet.MAIN_SOURCE_SET_NAME);
    }

    private static boolean isForTests(ResolvedArtifactResult artifact) {
        return artifact.getVariant().getCapabilities().stream().anyMatch(it -> it.getName().endsWith("-test-fixtures"));
    }
}
