package io.github.aresagent.maven;

import io.github.aresagent.plugin.Learning;
import io.github.aresagent.plugin.SetupException;
import java.io.File;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.plugin.AbstractMojo;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;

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
        List<GuardedProject> projects = session.getProjects().stream().map(GuardedProject::of).filter(Objects::nonNull)
                .filter(GuardedProject::isLearning).toList();
        if (projects.isEmpty()) {
            throw new MojoFailureException("ares: give the plugin <extensions>true</extensions> in the POM, and name"
                    + " this goal on the command line: mvn ares:learn");
        }
        Map<File, List<GuardedProject>> byPolicy = projects.stream()
                .filter(it -> it.learningLogs().stream().anyMatch(File::isFile))
                .collect(Collectors.groupingBy(it -> it.policy().file(), LinkedHashMap::new, Collectors.toList()));
        if (byPolicy.isEmpty()) {
            throw new MojoFailureException("ares: no test has run, so no policy is written");
        }
        try {
            for (List<GuardedProject> sharers : byPolicy.values()) {
                List<File> logs = sharers.stream().flatMap(it -> it.learningLogs().stream()).distinct().toList();
                Learning.finish(sharers.get(0).policy(), logs).lines().forEach(this::say);
            }
        } catch (SetupException cause) {
            throw new MojoFailureException(cause.getMessage());
        }
    }

    private void say(String line) {
        if (line.startsWith("ares: warning")) {
            getLog().warn(line);
        } else {
            getLog().info(line);
        }
    }
}
