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
        Outcome<T> outcome = attempt(() -> Exceptions.reportable(step, terms.isSupervised()), carried);
        if (outcome.thrown() instanceof OutOfMemoryError) {
            // Its other threads would take whatever becomes free.
            Agent.stop(Thread.currentThread(), id, new Ended());
        }
        Heap.recover();
        failOn(Agent.denial(id), outcome.thrown());
        if (outcome.thrown() instanceof OutOfMemoryError exhausted) {
            // JUnit would give up the whole run.
            throw failure("Ares Memory Limit: execution ran out of memory." + Exceptions.placeOf(exhausted), exhausted);
        }
        if (outcome.thrown() instanceof AresFailure own) {
            throw failure(own.getMessage(), null);
        }
        if (outcome.thrown() != null) {
            throw outcome.thrown();
        }
        return outcome.value();
    }

    /** Runs the only step of a test, and closes it. */
    <T> T stepAndClose(Step<T> step, List<ThreadLocal<?>> carried) throws Throwable {
        Outcome<T> outcome = Outcome.of(() -> step(step, carried));
        if (outcome.thrown() instanceof AresFailure first) {
            end();
            throw first;
        }
        failOn(end(), outcome.thrown());
        if (outcome.thrown() != null) {
            throw outcome.thrown();
        }
        return outcome.value();
    }

    /** Ends what supervised code left behind, and fails on a denial that no step has reported. */
    void close() {
        failOn(end(), null);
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

    private void failOn(String[] denial, Throwable thrown) {
        if (denial != null) {
            String message = Denial.of(denial).message();
            throw thrown instanceof AresFailure second ? failure(message + " " + second.asAfterthought(), null)
                    : failure(message, thrown);
        }
    }

    private AresFailure failure(String message, Throwable cause) {
        return terms.cover() != null ? new AresFailure(terms.cover(), null) : new AresFailure(message, cause);
    }
}
