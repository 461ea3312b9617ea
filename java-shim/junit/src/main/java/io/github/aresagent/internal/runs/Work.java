package io.github.aresagent.internal.runs;

import io.github.aresagent.internal.agent.Agent;
import io.github.aresagent.internal.agent.Denied;
import io.github.aresagent.internal.failures.AresFailure;
import io.github.aresagent.internal.failures.Exceptions;
import io.github.aresagent.internal.failures.Step;
import io.github.aresagent.internal.failures.Step.Outcome;
import io.github.aresagent.internal.jvm.Heap;
import io.github.aresagent.internal.terms.Terms;
import java.lang.reflect.Method;
import java.util.concurrent.TimeUnit;

/** A step while it is going on, with its clock. The threads that it starts work on it too. */
public final class Work {
    private static final ThreadLocal<Work> CURRENT = new InheritableThreadLocal<>();

    final int run;
    final Terms terms;
    private volatile long start = System.nanoTime();
    /** In milliseconds, or 0 for none. */
    private volatile long timeLimit;
    private volatile long leastLimit;
    private volatile boolean hasParts;
    private volatile boolean hasShownDenial;
    private volatile boolean isOver;

    Work(int run, Terms terms) {
        this.run = run;
        this.terms = terms;
        timeLimit = terms.timeLimit();
    }

    /** The calling thread's, or null. */
    public static Work current() {
        Work work = CURRENT.get();
        return work == null || work.isOver ? null : work;
    }

    /** Whether the calling thread is still at a step that has been ended, as in its tear-down. */
    public static boolean isLate() {
        return CURRENT.get() != null && current() == null;
    }

    /**
     * What to report for a throwable that has reached a framework outside of any step, as from a source of arguments.
     * It allocates nothing until the heap has room.
     */
    public static Throwable betweenSteps(Throwable thrown) {
        if (thrown instanceof OutOfMemoryError) {
            Heap.useReserve();
        }
        Heap.useReserveIfFull();
        if (Agent.isSupervisedCall() || current() != null) {
            return thrown;
        }
        Heap.recover(thrown instanceof OutOfMemoryError);
        Throwable safe = thrown instanceof OutOfMemoryError exhausted ? AresFailure.outOfMemory(exhausted)
                : Exceptions.reportable(thrown, false);
        return safe instanceof AresFailure own ? own.forReport() : safe;
    }

    <T> Outcome<T> perform(Step<T> step) {
        Work outer = CURRENT.get();
        CURRENT.set(this);
        try {
            return Outcome.of(step);
        } finally {
            CURRENT.set(outer);
        }
    }

    void end() {
        isOver = true;
    }

    long timeLimit() {
        return timeLimit;
    }

    long nanosLeft() {
        long limit = timeLimit;
        return limit == 0 ? Long.MAX_VALUE : TimeUnit.MILLISECONDS.toNanos(limit) - (System.nanoTime() - start);
    }

    /** Says whether it is a whole test from now on, whose methods each count as a {@linkplain #part part}. */
    public void setHasParts(boolean hasParts) {
        this.hasParts = hasParts;
    }

    /** The framework keeps a limit of its own from now on. A student's test cannot ask for more time that way. */
    public void allowAtLeast(long millis) {
        if (hasParts && !terms.isSupervised() && timeLimit != 0) {
            leastLimit = millis;
            restart(timeLimit);
        }
    }

    private void restart(long limit) {
        start = System.nanoTime();
        timeLimit = limit == 0 ? 0 : Math.max(limit, leastLimit);
    }

    /**
     * Runs a method of the test with the full limit again. A denial is thrown at its end, for the rules around it to see.
     *
     * @param method null for the constructor
     */
    public <T> T part(Method method, Step<T> part) throws Throwable {
        if (!hasParts) {
            return part.run();
        }
        restart(method == null ? terms.timeLimit() : terms.forFixture(method).timeLimit());
        Outcome<T> outcome = Outcome.of(part);
        Denied denial = isOver || hasShownDenial ? null : Denied.of(Agent.pendingDenial(run));
        if (denial != null) {
            hasShownDenial = true;
            throw terms.cover(new AresFailure(denial.failure(), outcome.thrown()));
        }
        return outcome.get();
    }
}
