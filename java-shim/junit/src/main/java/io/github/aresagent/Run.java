package io.github.aresagent;

import io.github.aresagent.Step.Outcome;
import java.util.List;

/**
 * A running test, or a container of tests. It has a policy, collects denials, and owns the threads, processes and
 * ports that supervised code starts within it. One thread opens and closes it.
 */
final class Run {
    private final Terms terms;
    private final int id;
    private final int previous;
    private boolean isClosed;

    private Run(Run parent, Terms terms, boolean isTest) {
        terms.check();
        this.terms = terms;
        Heap.prepare();
        JvmSettings.watch();
        id = Agent.open(parent == null ? Agent.NO_RUN : parent.id, isTest, terms.policy(),
                terms.isSupervised());
        previous = Agent.assign(Thread.currentThread(), id);
        Watchdog.watch(terms);
    }

    /** Opens a test within {@code parent}, which may be null. */
    static Run test(Run parent, Terms terms) {
        return new Run(parent, terms, true);
    }

    /** Opens a container within {@code parent}, which may be null. */
    static Run container(Run parent, Terms terms) {
        return new Run(parent, terms, false);
    }

    /**
     * Runs a step under the run's policy and time limit. A denial fails it, whatever else became of it.
     *
     * @param carried the thread-locals that the step needs, if it runs on another thread
     */
    <T> T step(Step<T> step, List<ThreadLocal<?>> carried) throws Throwable {
        return report(judge(step, carried));
    }

    /** Runs the only step of a test, and closes it. */
    <T> T stepAndClose(Step<T> step, List<ThreadLocal<?>> carried) throws Throwable {
        Outcome<T> outcome = Outcome.of(() -> judge(step, carried).get());
        String[] denial = end();
        return report(outcome.thrown() instanceof AresFailure ? outcome : outcome.failedBy(denial));
    }

    /** Ends what supervised code left behind, and fails on a denial that no step has reported. */
    void close() {
        if (new Outcome<>(null, null).failedBy(end()).thrown() instanceof AresFailure late) {
            throw cover(late);
        }
    }

    private <T> Outcome<T> judge(Step<T> step, List<ThreadLocal<?>> carried) {
        Outcome<T> outcome = attempt(() -> Exceptions.reportable(step, terms.isSupervised()), carried);
        if (outcome.thrown() instanceof OutOfMemoryError exhausted) {
            // Its other threads would take whatever becomes free. And at this error JUnit would give up the whole run.
            Agent.stop(Thread.currentThread(), id, new Ended());
            String message = "Ares Memory Limit: execution ran out of memory." + Exceptions.placeOf(exhausted);
            outcome = new Outcome<>(null, new AresFailure(message, exhausted));
        }
        Heap.recover();
        return outcome.failedBy(Agent.denial(id));
    }

    private <T> T report(Outcome<T> outcome) throws Throwable {
        if (outcome.thrown() instanceof AresFailure own) {
            throw cover(own);
        }
        return outcome.get();
    }

    private AssertionError cover(AresFailure failure) {
        return terms.cover() == null ? failure.forReport() : new AssertionError(terms.cover());
    }

    private <T> Outcome<T> attempt(Step<T> step, List<ThreadLocal<?>> carried) {
        Thread thread = Thread.currentThread();
        ClassLoader loader = thread.getContextClassLoader();
        int before = Agent.assign(thread, id);
        Watchdog.unwatch();
        try {
            return terms.hasLimit() ? Worker.run(step, id, terms, carried) : Outcome.of(step);
        } finally {
            // JUnit finds its extensions through this loader, and supervised code may have swapped it.
            thread.setContextClassLoader(loader);
            Watchdog.watch(terms);
            Agent.assign(thread, before);
        }
    }

    private String[] end() {
        if (isClosed) {
            return null;
        }
        isClosed = true;
        try {
            return Agent.close(id, new Ended());
        } finally {
            JvmSettings.restore(id);
            LimitedStream.finish(id);
            Agent.assign(Thread.currentThread(), previous);
        }
    }
}
