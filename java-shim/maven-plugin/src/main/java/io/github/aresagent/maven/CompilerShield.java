package io.github.aresagent.maven;

import io.github.aresagent.plugin.SetupException;
import java.io.File;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import org.apache.maven.RepositoryUtils;
import org.apache.maven.artifact.Artifact;
import org.apache.maven.execution.MojoExecutionEvent;
import org.apache.maven.project.DefaultDependencyResolutionRequest;
import org.apache.maven.project.DependencyResolutionException;
import org.apache.maven.project.ProjectDependenciesResolver;
import org.eclipse.aether.graph.Dependency;

/**
 * Without a processor path, javac runs the plug-ins and processors of its class path, in Maven's unguarded JVM. So it
 * gets one: the class path without what the build itself has made.
 */
record CompilerShield(MojoExecutionEvent goal, ProjectDependenciesResolver resolver) {
    void apply() throws SetupException {
        Parameters compiler = new Parameters(goal);
        // From version 4 on, the first takes the place of the second.
        String parameter = compiler.list("testCompilerArgs").isEmpty() ? "compilerArgs" : "testCompilerArgs";
        List<String> arguments = compiler.list(parameter);
        if (!compiler.list("annotationProcessorPaths").isEmpty()
                || arguments.stream().anyMatch(it -> it.matches("--?processor-?(module-)?path.*"))) {
            return;
        }
        Collection<Artifact> libraries = compiler.isOfMaven4() ? resolve() : onClassPath();
        Set<File> submission = new Submission(goal.getSession(), goal.getProject()).outputAmong(libraries);
        List<String> path = new ArrayList<>();
        libraries.stream().map(Artifact::getFile).filter(file -> !submission.contains(file))
                .forEach(file -> path.add(file.getPath()));
        // An empty path would stand for the working directory. The compiler plugin's own jar has no processor.
        path.add(goal.getExecution().getMojoDescriptor().getPluginDescriptor().getPluginArtifact().getFile().getPath());
        arguments.addAll(List.of("-processorpath", String.join(File.pathSeparator, path)));
        compiler.set(parameter, arguments);
    }

    private List<Artifact> onClassPath() {
        return goal.getProject().getArtifacts().stream().filter(it -> it.getArtifactHandler().isAddedToClasspath())
                .toList();
    }

    /** Maven 4 leaves that to the goal. These include the dependencies whose type is a processor. */
    private List<Artifact> resolve() throws SetupException {
        List<String> otherScopes = goal.getExecution().getGoal().equals("compile")
                ? List.of("runtime", "test", "test-only", "test-runtime") : List.of("test-runtime");
        var request =
                new DefaultDependencyResolutionRequest(goal.getProject(), goal.getSession().getRepositorySession());
        request.setResolutionFilter((node, parents) ->
                node.getDependency() == null || !otherScopes.contains(node.getDependency().getScope()));
        try {
            return resolver.resolve(request).getResolvedDependencies().stream().map(Dependency::getArtifact)
                    .filter(it -> !it.getExtension().equals("pom")).map(RepositoryUtils::toArtifact).toList();
        } catch (DependencyResolutionException cause) {
            throw new SetupException(cause.getMessage());
        }
    }
}
