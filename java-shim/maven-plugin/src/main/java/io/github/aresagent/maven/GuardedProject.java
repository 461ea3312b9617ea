package io.github.aresagent.maven;

import io.github.aresagent.plugin.PolicyFile;
import java.io.File;
import java.util.ArrayList;
import java.util.List;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.project.MavenProject;

/**
 * What is settled for a project with the plugin before anything is built.
 *
 * @param learningLogs are those of the runs so far
 */
record GuardedProject(PolicyFile policy, boolean isLearning, List<File> learningLogs) {
    static final String GROUP = "io.github.aresagent";

    /** Maven may load the plugin more than once, and each copy can read only its own records. */
    private static final String KEY = GuardedProject.class.getName() + "@" + GuardedProject.class.hashCode();

    static boolean hasPlugin(MavenProject project) {
        return project.getPlugin(GROUP + ":ares-maven-plugin") != null;
    }

    static void settle(MavenSession session, MavenProject project, boolean isLearning) {
        List<File> folders = new ArrayList<>();
        File home = project.getBasedir();
        // A parent from a repository has no folder.
        for (MavenProject it = project; it != null && it.getBasedir() != null; it = it.getParent()) {
            folders.add(it.getBasedir());
            home = hasPlugin(it) ? it.getBasedir() : home;
        }
        PolicyFile policy = PolicyFile.find(property(session, project, PolicyFile.PROPERTY), folders, home);
        project.setContextValue(KEY, new GuardedProject(policy, isLearning, new ArrayList<>()));
        project.setContextValue(GROUP, true);
    }

    /** Whether any copy of the plugin guards the project. */
    static boolean isSettled(MavenProject project) {
        return project.getContextValue(GROUP) != null;
    }

    /** Null for a project without the plugin. */
    static GuardedProject of(MavenProject project) {
        return (GuardedProject) project.getContextValue(KEY);
    }

    /** From the command line, or else from the POM. */
    static String property(MavenSession session, MavenProject project, String name) {
        return session.getUserProperties().getProperty(name, project.getProperties().getProperty(name));
    }
}
