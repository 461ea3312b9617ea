package io.github.aresagent.internal.runs;

import io.github.aresagent.internal.agent.Agent;
import io.github.aresagent.internal.agent.Denied;
import io.github.aresagent.internal.agent.Ended;
import io.github.aresagent.internal.failures.AresFailure;
import io.github.aresagent.internal.failures.DeniedInitialisers;
import io.github.aresagent.internal.failures.Exceptions;
import io.github.aresagent.internal.failures.Explanation;
import io.github.aresagent.internal.failures.Step;
import io.github.aresagent.internal.failures.Step.Outcome;
import io.github.aresagent.internal.jvm.Heap;
import io.github.aresagent.internal.jvm.JvmSettings;
import io.github.aresagent.internal.jvm.LimitedStream;
import io.github.aresagent.internal.terms.Terms;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * A run under the agent. It has a policy, collects denials, and owns the threads, processes and ports that supervised
 * code starts within it.
 */
final class GuardedRun implements Run {
    /** The tests with a policy of their own that have run. A parameterised one is named only once. */
    private static final Set<String> SEEN = ConcurrentHashMap.newKeySet();

    private final Terms terms;
    private final int id;
    private final int previous;
    private boolean isClosed;

    GuardedRun(GuardedRun parent, Terms terms, boolean isTest) {
        this.terms = terms;
        if (isTest && terms.policy() != Agent.STARTING_POLICY && SEEN.add(terms.name())) {
            Agent.warnIfUnguarded(terms.policy(), terms.name());
        }
        Heap.prepare();
        Callbacks.register();
        DeniedInitialisers.prepare();
        id = Agent.open(parent == null ? Agent.NO_RUN : parent.id, isTest, terms.policy(), terms.isSupervised(),
                Parallelism.noteOpened());
        if (Agent.failsOnUncaught(terms.policy())) {
            UncaughtExceptions.watch(id);
        }
        previous = Agent.assign(Thread.currentThread(), id);
        Watchdog.watch(terms);
    }

    @Override
    public Terms terms() {
        return terms;
    }

    @Override
    public <T> T step(Step<T> step, Terms limits) throws Throwable {
        return report(judge(step, limits, List.of()));
    }

    @Override
    public <T> T stepAndClose(Step<T> step, List<ThreadLocal<?>> carried) throws Throwable {
        Outcome<T> outcome = Outcome.of(() -> judge(step, terms, carried).get());
        Outcome<T> closed = end(outcome);
        return report(outcome.thrown() instanceof AresFailure ? outcome : closed);
    }

    @Override
    public void close() {
        if (end(new Outcome<>(null, null)).thrown() instanceof AresFailure late) {
            throw terms.cover(late);
        }
    }

    /** A denial fails a step whatever else became of it, and next comes an exception on another thread. */
    private <T> Outcome<T> judge(Step<T> step, Terms limits, List<ThreadLocal<?>> carried) {
        Outcome<T> outcome = attempt(() -> Exceptions.reportable(step, terms.isSupervised()), limits, carried);
        if (outcome.thrown() instanceof OutOfMemoryError exhausted) {
            // Its other threads would take whatever becomes free. And at this error JUnit would give up the whole run.
            Agent.stop(Thread.currentThread(), id, new Ended());
            Heap.recover(true);
            Agent.forgetCrowding(id);
            outcome = new Outcome<>(null, AresFailure.outOfMemory(exhausted));
        }
        Heap.recover(false);
        Denied denial = Denied.of(Agent.denial(id));
        if (denial != null) {
            DeniedInitialisers.note(denial.failure(), outcome.thrown());
        }
        outcome = failedBy(outcome, denial);
        if (outcome.thrown() instanceof AresFailure) {
            UncaughtExceptions.forget(id);
        }
        return outcome.thrown() == null ? outcome : new Outcome<>(null, Explanation.of(outcome.thrown()));
    }

    private <T> Outcome<T> failedBy(Outcome<T> outcome, Denied denial) {
        return outcome.failedBy(denial != null ? denial.failure() : UncaughtExceptions.take(id));
    }

    private <T> T report(Outcome<T> outcome) throws Throwable {
        if (outcome.thrown() != null) {
            throw terms.forReport(outcome.thrown());
        }
        return outcome.value();
    }

    private <T> Outcome<T> attempt(Step<T> step, Terms limits, List<ThreadLocal<?>> carried) {
        Thread thread = Thread.currentThread();
        ClassLoader loader = thread.getContextClassLoader();
        int before = Agent.assign(thread, id);
        Watchdog.unwatch();
        Work work = new Work(id, limits);
        try {
            return limits.hasLimit() ? Worker.run(step, work, carried) : work.perform(step);
        } finally {
            work.end();
            // JUnit finds its extensions through this loader, and supervised code may have swapped it.
            thread.setContextClassLoader(loader);
            Watchdog.watch(terms);
            Agent.assign(thread, before);
        }
    }

    /** Ends what supervised code left behind. */
    private <T> Outcome<T> end(Outcome<T> outcome) {
        if (isClosed) {
            return outcome;
        }
        isClosed = true;
        Parallelism.noteClosed();
        try {
            return failedBy(outcome, Denied.of(Agent.close(id, new Ended())));
        } finally {
            UncaughtExceptions.forget(id);
            JvmSettings.restore(id);
            LimitedStream.finish(id);
            Agent.assign(Thread.currentThread(), previous);
        }
    }
}
