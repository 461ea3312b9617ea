package io.github.aresagent.maven;

import io.github.aresagent.plugin.SetupException;
import org.apache.maven.execution.MojoExecutionEvent;
import org.apache.maven.execution.MojoExecutionListener;
import org.apache.maven.plugin.MojoExecutionException;
import org.apache.maven.project.ProjectDependenciesResolver;
import org.apache.maven.toolchain.ToolchainManager;

/** Meets each goal when its parameters are final, wherever they came from, and changes those that matter here. */
public final class GoalListener implements MojoExecutionListener {
    // Maven sets these, as components.xml asks.
    private ToolchainManager toolchains;
    private ProjectDependenciesResolver resolver;

    /** For Maven. */
    public GoalListener() {
    }

    @Override
    public void beforeMojoExecution(MojoExecutionEvent goal) throws MojoExecutionException {
        if (goal.getProject() == null || GuardedProject.of(goal.getProject()) == null) {
            return;
        }
        try {
            switch (goal.getExecution().getArtifactId() + ":" + goal.getExecution().getGoal()) {
                case "maven-compiler-plugin:compile", "maven-compiler-plugin:testCompile" ->
                        new CompilerShield(goal, resolver).apply();
                case "aspectj-maven-plugin:compile", "aspectj-maven-plugin:test-compile" -> Weaving.leaveOutAres2(goal);
                case "maven-surefire-plugin:test", "maven-failsafe-plugin:integration-test" ->
                        new TestGoal(goal, toolchains).guardSurefire();
                case "pitest-maven:mutationCoverage" -> new TestGoal(goal, toolchains).guardPit();
                default -> {
                }
            }
        } catch (SetupException cause) {
            throw new MojoExecutionException(cause.getMessage());
        }
    }

    @Override
    public void afterMojoExecutionSuccess(MojoExecutionEvent goal) {
    }

    @Override
    public void afterExecutionFailure(MojoExecutionEvent goal) {
    }
}
