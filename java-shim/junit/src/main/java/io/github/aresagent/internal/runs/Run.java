package io.github.aresagent.internal.runs;

import io.github.aresagent.internal.agent.Host;
import io.github.aresagent.internal.failures.Step;
import io.github.aresagent.internal.terms.Terms;
import java.util.List;

/** A running test, or a container of tests. One thread opens and closes it. */
public interface Run {
    /** Opens a test within {@code parent}, which may be null. */
    static Run test(Run parent, Terms terms) {
        return open(parent, terms, true);
    }

    /** Opens a container within {@code parent}, which may be null. */
    static Run container(Run parent, Terms terms) {
        return open(parent, terms, false);
    }

    private static Run open(Run parent, Terms terms, boolean isTest) {
        terms.check();
        return Host.IS_UNGUARDED ? new UnguardedRun(terms) : new GuardedRun((GuardedRun) parent, terms, isTest);
    }

    /** What the run was opened with. */
    Terms terms();

    /** Runs a step within the limits of these terms. */
    <T> T step(Step<T> step, Terms limits) throws Throwable;

    /**
     * Runs the only step of a test, and closes it.
     *
     * @param carried the thread-locals that the step needs, if it runs on another thread
     */
    <T> T stepAndClose(Step<T> step, List<ThreadLocal<?>> carried) throws Throwable;

    /** Ends the run, and fails on what no step has reported. */
    void close();
}
