package io.github.aresagent.host;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** The terms for a piece of work in a sandbox. It never changes, and any number of threads may call it at once. */
public final class Run {
    private static final TimeoutException ON_FULL_HEAP = new TimeoutException("a run went over a limit, and the heap is full");

    private final Sandbox sandbox;
    /** Names and their values in turn, the latest first. Null if there are none. */
    private final String[] values;
    /** In nanoseconds and bytes. 0 stands for no limit. */
    private final long time;
    private final long cpu;
    private final long memory;

    Run(Sandbox sandbox, String[] values, long time, long cpu, long memory) {
        this.sandbox = sandbox;
        this.values = values;
        this.time = time;
        this.cpu = cpu;
        this.memory = memory;
    }

    /** These terms, with a value for <code>${run.NAME}</code>. It is one word or path, never a pattern. */
    public Run with(String name, String value) {
        String[] pair = {Objects.requireNonNull(name, "name"), Objects.requireNonNull(value, "value")};
        String[] all = Arrays.copyOf(pair, values == null ? 2 : values.length + 2);
        if (values != null) {
            System.arraycopy(values, 0, all, 2, values.length);
        }
        return new Run(sandbox, all, time, cpu, memory);
    }

    /** These terms, with a path for <code>${run.NAME}</code>. */
    public Run with(String name, Path value) {
        return with(name, value.toAbsolutePath().toString());
    }

    /** These terms, with a time after which the work is ended. The sandbox's {@code timeout} holds too. */
    public Run timeLimit(Duration limit) {
        return new Run(sandbox, values, nanoseconds(limit), cpu, memory);
    }

    /** These terms, with the processor time that all its threads and tasks may use. The sandbox's {@code cpu} holds too. */
    public Run cpuLimit(Duration limit) {
        return new Run(sandbox, values, time, nanoseconds(limit), memory);
    }

    /** These terms, with the bytes that the work may keep alive of what it allocates. */
    public Run memoryLimit(long bytes) {
        if (bytes <= 0) {
            throw new IllegalArgumentException("a memory limit must be positive, and this is " + bytes);
        }
        return new Run(sandbox, values, time, cpu, bytes);
    }

    private static long nanoseconds(Duration limit) {
        if (limit.isNegative() || limit.isZero()) {
            throw new IllegalArgumentException("a time limit must be positive, and this is " + limit);
        }
        return TimeUnit.NANOSECONDS.convert(limit);
    }

    /**
     * Does the work in the sandbox, on this thread. What it has started ends with it, unless the sandbox's static fields or
     * the work itself keep it.
     *
     * @throws TimeoutException past a limit on time or processor time, and says which
     * @throws CancellationException past a limit on memory, and if the sandbox is stopped meanwhile
     * @throws IllegalArgumentException if a value does not fit the rule that names it
     * @throws Exception what the work throws
     */
    public <T> T call(Callable<T> work) throws Exception {
        Objects.requireNonNull(work, "work");
        Thread thread = Thread.currentThread();
        ClassLoader loader = thread.getContextClassLoader();
        long token = Agent.enter(sandbox.id(), values, time, cpu, memory, Ended.INSTANCE);
        T result = null;
        Throwable thrown = null;
        try {
            result = within(work);
        } catch (Throwable any) {
            thrown = any;
        }
        long outcome;
        try {
            outcome = Agent.leave(token, work, Ended.INSTANCE);
        } catch (Ended onItsWay) {
            outcome = Agent.leave(token, work, Ended.INSTANCE);
        }
        if (thread.getContextClassLoader() != loader) {
            thread.setContextClassLoader(loader);
        }
        if (outcome != 0 || thrown instanceof Ended) {
            throw failure((int) outcome & (1 << Agent.KIND_BITS) - 1, outcome >>> Agent.KIND_BITS);
        }
        return thrown == null ? result : Run.<T, Exception>rethrow(thrown);
    }

    private Exception failure(int kind, long limit) {
        try {
            String run = "the run in the sandbox " + sandbox;
            return switch (kind) {
                case Agent.OUT_OF_TIME -> new TimeoutException(run + " took more than " + Duration.ofNanos(limit));
                case Agent.OUT_OF_CPU ->
                        new TimeoutException(run + " used more than " + Duration.ofNanos(limit) + " of processor time");
                case Agent.OUT_OF_MEMORY ->
                        new CancellationException("the sandbox " + sandbox + " kept more than " + limit + " bytes alive");
                case Agent.STOPPED -> new CancellationException("the sandbox " + sandbox + " was stopped");
                default -> new CancellationException("the code that has called the sandbox " + sandbox + " is being ended");
            };
        } catch (OutOfMemoryError | LinkageError byTheWork) {
            return ON_FULL_HEAP;
        }
    }

    /** The agent knows this frame. All above it is in the sandbox. */
    private static <T> T within(Callable<T> work) throws Exception {
        return work.call();
    }

    @SuppressWarnings("unchecked")
    private static <T, E extends Throwable> T rethrow(Throwable thrown) throws E {
        throw (E) thrown;
    }
}
