package io.github.aresagent.maven;

import java.util.concurrent.Callable;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.plugin.AbstractMojo;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.project.MavenProject;

/** Runs the tests with nothing denied, and writes the policy that they need. Use it only on code that you trust. */
@Mojo(name = "learn", aggregator = true, threadSafe = true)
public final class LearnMojo extends AbstractMojo {
    @Parameter(defaultValue = "${session}", readonly = true, required = true)
    private MavenSession session;

    /** For Maven. */
    public LearnMojo() {
    }

    @Override
    public void execute() throws MojoFailureException {
        for (MavenProject project : session.getProjects()) {
            if (project.getContextValue(Lessons.KEY) instanceof Callable<?> lessons) {
                try {
                    lessons.call().toString().lines().forEach(this::say);
                    return;
                } catch (Exception cause) {
                    throw new MojoFailureException(cause.getMessage(), cause);
                }
            }
        }
        throw new MojoFailureException("ares: give the plugin <extensions>true</extensions> in the POM, and name this"
                + " goal on the command line: mvn ares:learn");
    }

    private void say(String line) {
        if (line.startsWith("ares: warning")) {
            getLog().warn(line);
        } else {
            getLog().info(line);
        }
    }
}
