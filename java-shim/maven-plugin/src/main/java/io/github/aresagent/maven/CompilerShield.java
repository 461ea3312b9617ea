package io.github.aresagent.maven;

import io.github.aresagent.plugin.SetupException;
import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.maven.artifact.Artifact;
import org.apache.maven.execution.MojoExecutionEvent;

/**
 * Without a processor path, javac runs the plug-ins and processors of its class path, in Maven's unguarded JVM. So it
 * gets one: the class path without what the build itself has made.
 */
final class CompilerShield {
    private CompilerShield() {
    }

    static void apply(MojoExecutionEvent goal) throws SetupException {
        Parameters compiler = new Parameters(goal);
        List<String> arguments = compiler.list("compilerArgs");
        if (!compiler.list("annotationProcessorPaths").isEmpty()
                || arguments.stream().anyMatch(it -> it.matches("--?processor-?(module-)?path.*"))) {
            return;
        }
        Set<File> submission = new Submission(goal.getSession(), goal.getProject()).output();
        List<String> path = new ArrayList<>();
        for (Artifact artifact : goal.getProject().getArtifacts()) {
            if (artifact.getArtifactHandler().isAddedToClasspath() && !submission.contains(artifact.getFile())) {
                path.add(artifact.getFile().getPath());
            }
        }
        // An empty path would stand for the working directory. The compiler plugin's own jar has no processor.
        path.add(goal.getExecution().getMojoDescriptor().getPluginDescriptor().getPluginArtifact().getFile().getPath());
        arguments.addAll(List.of("-processorpath", String.join(File.pathSeparator, path)));
        compiler.set("compilerArgs", arguments);
    }
}
