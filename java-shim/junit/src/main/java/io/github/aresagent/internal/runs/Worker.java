package io.github.aresagent.internal.runs;

import io.github.aresagent.internal.agent.Agent;
import io.github.aresagent.internal.agent.Ended;
import io.github.aresagent.internal.agent.Host;
import io.github.aresagent.internal.agent.Submission;
import io.github.aresagent.internal.failures.AresFailure;
import io.github.aresagent.internal.failures.Step;
import io.github.aresagent.internal.failures.Step.Outcome;
import io.github.aresagent.internal.jvm.Heap;
import io.github.aresagent.internal.jvm.UnguardedThreads;
import io.github.aresagent.internal.terms.Terms;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;

/**
 * The thread that runs steps with a limit on time or memory, so that JUnit's own can go on even if this one is
 * stuck. Each of JUnit's threads keeps its worker until a step is ended:
 * what one step puts in a thread-local, the next finds.
 */
final class Worker {
    private static final long BUDGET_PERIOD = TimeUnit.MILLISECONDS.toNanos(10);
    /** A step may set its clock anew. */
    private static final long CLOCK_PERIOD = TimeUnit.MILLISECONDS.toNanos(100);
    private static final ThreadLocal<Worker> OWN = new ThreadLocal<>();

    private final BlockingQueue<Runnable> jobs = new LinkedBlockingQueue<>();
    private final Thread owner = Thread.currentThread();
    /** No daemon unless its owner is one, since the threads that a test starts take after it. */
    private final Thread thread = new Thread(this::work, "ares-" + owner.getName());
    /** Another thread may take the last of the heap before there is an outcome. */
    private final OutOfMemoryError spareError = new OutOfMemoryError();
    private volatile boolean isRetired;

    /** Runs a step with the calling thread's values of these thread-locals. */
    static <T> Outcome<T> run(Step<T> step, Work work, List<ThreadLocal<?>> carried) {
        Worker worker = own();
        Agent.assign(worker.thread, work.run);
        Outcome<T> outcome = worker.await(worker.submit(step, work, carried), work);
        work.end();
        boolean isCrowding = isCrowding(work);
        if (isCrowding) {
            Heap.useReserve();
            OutOfMemoryError exhausted = new OutOfMemoryError("the heap is all but full");
            exhausted.setStackTrace(worker.thread.getStackTrace());
            outcome = new Outcome<>(null, exhausted);
        }
        Heap.useReserveIfFull();
        String breach = work.terms.hasBudget() ? Agent.budgetVerdict(worker.thread, outcome != null) : null;
        if (outcome != null && breach == null && !(outcome.thrown() instanceof OutOfMemoryError)) {
            return outcome;
        }
        worker.retire();
        if (outcome != null && !isCrowding) {
            Heap.recover(false);
        }
        Throwable failure = breach != null ? AresFailure.overBudget(breach)
                : outcome != null ? outcome.thrown()
                : AresFailure.timedOutOrDeadlocked(worker.thread, work.timeLimit(),
                        Agent.locate(worker.thread, work.run));
        Agent.stop(worker.thread, work.run, new Ended());
        return new Outcome<>(null, failure);
    }

    /** The same without the agent. */
    static <T> Outcome<T> runUnguarded(Step<T> step, Terms terms, List<ThreadLocal<?>> carried) {
        Worker worker = own();
        Work work = new Work(Agent.NO_RUN, terms);
        Outcome<T> outcome = worker.await(worker.submit(step, work, carried), work);
        if (outcome != null) {
            return outcome;
        }
        worker.retire();
        String place = Submission.placeIn(worker.thread.getStackTrace());
        UnguardedThreads.end(worker.thread);
        return new Outcome<>(null, AresFailure.timedOut(terms.timeLimit(), place));
    }

    private static boolean isCrowding(Work work) {
        return Parallelism.isSeen() && Agent.isCrowding(work.run);
    }

    private static Worker own() {
        Worker worker = OWN.get();
        if (worker == null || !worker.thread.isAlive()) {
            worker = new Worker();
            // Without the agent, nothing else would let the JVM end while it is stuck.
            worker.thread.setDaemon(Host.IS_UNGUARDED || worker.thread.isDaemon());
            worker.thread.start();
            OWN.set(worker);
        }
        return worker;
    }

    /** Its thread-locals go with it, and what they keep alive. */
    private void retire() {
        OWN.remove();
        isRetired = true;
    }

    private <T> AtomicReference<Outcome<T>> submit(Step<T> step, Work work, List<ThreadLocal<?>> carried) {
        List<Runnable> setters = new ArrayList<>();
        for (ThreadLocal<?> local : carried) {
            setters.add(setter(local));
        }
        thread.setContextClassLoader(Thread.currentThread().getContextClassLoader());
        AtomicReference<Outcome<T>> answer = new AtomicReference<>();
        Outcome<T> onFullHeap = new Outcome<>(null, spareError);
        jobs.add(() -> {
            try {
                setters.forEach(Runnable::run);
                Outcome<T> outcome = work.perform(step);
                for (int index = 0; index < carried.size(); index++) {
                    carried.get(index).remove();
                }
                answer.set(outcome);
            } catch (OutOfMemoryError exhausted) {
                Heap.useReserve();
                answer.set(onFullHeap);
            }
            LockSupport.unpark(owner);
        });
        return answer;
    }

    private static <V> Runnable setter(ThreadLocal<V> local) {
        V value = local.get();
        return () -> local.set(value);
    }

    /** Returns null when the step has passed a limit. It allocates nothing, since the step may fill the heap. */
    private <T> Outcome<T> await(AtomicReference<Outcome<T>> answer, Work work) {
        boolean hasBudget = work.terms.hasBudget();
        long period = hasBudget ? BUDGET_PERIOD : CLOCK_PERIOD;
        for (long left = work.nanosLeft(); left > 0 && answer.get() == null; left = work.nanosLeft()) {
            LockSupport.parkNanos(Math.min(left, period));
            // This is how JUnit's own @Timeout reaches the test.
            if (Thread.interrupted()) {
                thread.interrupt();
            }
            try {
                if (answer.get() == null
                        && (isCrowding(work) || (hasBudget && Agent.budgetVerdict(thread, false) != null))) {
                    return null;
                }
            } catch (OutOfMemoryError byTheStep) {
                Heap.useReserve();
            }
        }
        return answer.get();
    }

    private void work() {
        while (!isRetired && owner.isAlive()) {
            try {
                Runnable job = jobs.poll(100, TimeUnit.MILLISECONDS);
                if (job != null) {
                    job.run();
                }
            } catch (InterruptedException | OutOfMemoryError leftOver) {
                // It came from a step that is over, or from another test.
            }
        }
    }
}
