package io.github.aresagent.maven;

import io.github.aresagent.plugin.Bundle;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.maven.AbstractMavenLifecycleParticipant;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.model.Dependency;
import org.apache.maven.model.Resource;
import org.apache.maven.project.MavenProject;

/** Before anything is built, finds each project's policy and adds the JUnit extension. */
public final class ProjectSetup extends AbstractMavenLifecycleParticipant {
    private static final Pattern LEARN =
            Pattern.compile("(ares|io\\.github\\.aresagent:ares-maven-plugin)(:[^:]+)?:learn");

    /** For Maven. */
    public ProjectSetup() {
    }

    @Override
    public void afterProjectsRead(MavenSession session) {
        boolean isLearning = runTestsBeforeLearning(session);
        for (MavenProject project : session.getProjects()) {
            if (GuardedProject.hasPlugin(project)) {
                GuardedProject.settle(session, project, isLearning);
                project.setContextValue(Lessons.KEY, isLearning ? new Lessons(session) : null);
                addExtension(project);
            } else if (isUsedByGuardedProject(session, project)) {
                project.getResources().forEach(ProjectSetup::leaveOutCompilerServices);
            }
        }
    }

    /** Whether the goal {@code learn} is asked for. It then comes last, and after {@code test} if no phase is named. */
    private static boolean runTestsBeforeLearning(MavenSession session) {
        List<String> goals = new ArrayList<>(session.getGoals());
        List<String> learn = goals.stream().filter(LEARN.asMatchPredicate()).toList();
        if (learn.isEmpty()) {
            return false;
        }
        goals.removeAll(learn);
        if (goals.stream().allMatch("clean"::equals)) {
            goals.add("test");
        }
        goals.add(learn.get(0));
        session.getRequest().setGoals(goals);
        return true;
    }

    private static void addExtension(MavenProject project) {
        Dependency extension = new Dependency();
        extension.setGroupId(GuardedProject.GROUP);
        extension.setArtifactId("ares-junit");
        extension.setVersion(Bundle.VERSION);
        extension.setScope("test");
        List<Dependency> dependencies = new ArrayList<>(project.getDependencies());
        if (dependencies.stream().noneMatch(it -> it.getManagementKey().equals(extension.getManagementKey()))) {
            dependencies.add(extension);
            project.getModel().setDependencies(dependencies);
        }
    }

    private static boolean isUsedByGuardedProject(MavenSession session, MavenProject project) {
        var users = session.getProjectDependencyGraph().getDownstreamProjects(project, true);
        return users.stream().anyMatch(GuardedProject::hasPlugin);
    }

    /** {@link GoalListener} does not hear of a project without the plugin, and cannot shield its compiler. */
    private static void leaveOutCompilerServices(Resource resource) {
        resource.addExclude("META-INF/services/com.sun.*");
        resource.addExclude("META-INF/services/javax.annotation.*");
    }
}
