package io.github.aresagent.maven;

import io.github.aresagent.plugin.Learning;
import io.github.aresagent.plugin.SetupException;
import java.io.File;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.project.MavenProject;

/**
 * Writes each policy from the tests of all projects that share it, and returns what there is to say. It is a
 * {@link Callable} because Maven gives the goal {@code learn} a class loader of its own.
 */
record Lessons(MavenSession session) implements Callable<String> {
    /** Where a project's context has it. */
    static final String KEY = "io.github.aresagent.lessons";

    @Override
    public String call() throws SetupException {
        Map<File, List<GuardedProject>> byPolicy = new LinkedHashMap<>();
        for (MavenProject project : session.getProjects()) {
            GuardedProject guarded = GuardedProject.of(project);
            if (guarded != null && guarded.learningLogs().stream().anyMatch(File::isFile)) {
                byPolicy.computeIfAbsent(guarded.policy().file(), file -> new ArrayList<>()).add(guarded);
            }
        }
        if (byPolicy.isEmpty()) {
            throw new SetupException("no test has run, so no policy is written");
        }
        List<String> notes = new ArrayList<>();
        for (List<GuardedProject> sharers : byPolicy.values()) {
            List<File> logs = sharers.stream().flatMap(it -> it.learningLogs().stream()).distinct().toList();
            notes.add(Learning.finish(sharers.get(0).policy(), logs));
        }
        return String.join("\n", notes);
    }
}
