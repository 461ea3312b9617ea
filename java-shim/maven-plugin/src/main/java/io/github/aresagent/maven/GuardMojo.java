package io.github.aresagent.maven;

import org.apache.maven.plugin.AbstractMojo;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.project.MavenProject;

/** Stops a build in which Maven has not started the plugin as an extension, since its tests would run unguarded. */
@Mojo(name = "guard", defaultPhase = LifecyclePhase.PROCESS_TEST_CLASSES, threadSafe = true)
public final class GuardMojo extends AbstractMojo {
    @Parameter(defaultValue = "${project}", readonly = true, required = true)
    private MavenProject project;

    /** For Maven. */
    public GuardMojo() {
    }

    @Override
    public void execute() throws MojoFailureException {
        if (!GuardedProject.isSettled(project)) {
            throw new MojoFailureException("ares: the tests would run unguarded. Give ares-maven-plugin the line"
                    + " <extensions>true</extensions> in the POM.");
        }
    }
}
