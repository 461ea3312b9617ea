package io.github.aresagent.maven;

import java.io.File;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.Set;
import org.apache.maven.artifact.Artifact;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.project.MavenProject;

/** The main code of a project, and of the build's other modules that it uses. */
record Submission(MavenSession session, MavenProject project) {
    Set<File> output() {
        return outputAmong(project.getArtifacts());
    }

    /** The project's own, and that which is among these dependencies. */
    Set<File> outputAmong(Collection<Artifact> dependencies) {
        Set<File> output = new LinkedHashSet<>(Set.of(new File(project.getBuild().getOutputDirectory())));
        // Failsafe tests the jar.
        if (project.getArtifact().getFile() != null) {
            output.add(project.getArtifact().getFile());
        }
        for (Artifact artifact : dependencies) {
            boolean isMain = !"tests".equals(artifact.getClassifier()) && !"pom".equals(artifact.getType());
            if (isMain && session.getAllProjects().stream().anyMatch(module -> builds(module, artifact))) {
                output.add(artifact.getFile());
            }
        }
        return output;
    }

    Set<File> sources() {
        Set<File> sources = new LinkedHashSet<>();
        for (MavenProject module : session.getAllProjects()) {
            module.getCompileSourceRoots().forEach(root -> sources.add(new File(root)));
            module.getResources().forEach(resource -> sources.add(new File(resource.getDirectory())));
        }
        return sources;
    }

    private static boolean builds(MavenProject module, Artifact artifact) {
        return module.getGroupId().equals(artifact.getGroupId())
                && module.getArtifactId().equals(artifact.getArtifactId());
    }
}
