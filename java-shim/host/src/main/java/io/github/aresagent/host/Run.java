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
    private static final TimeoutException ON_FULL_HEAP = new TimeoutException("a run took too long, and the heap is full");

    private final Sandbox sandbox;
    /** Names and their values in turn, the latest first. Null if there are none. */
    private final String[] values;
    private final Duration timeLimit;

    Run(Sandbox sandbox, String[] values, Duration timeLimit) {
        this.sandbox = sandbox;
        this.values = values;
        this.timeLimit = timeLimit;
    }

    /** These terms, with a value for <code>${run.NAME}</code>. It is one word or path, never a pattern. */
    public Run with(String name, String value) {
        String[] pair = {Objects.requireNonNull(name, "name"), Objects.requireNonNull(value, "value")};
        String[] all = Arrays.copyOf(pair, values == null ? 2 : values.length + 2);
        if (values != null) {
            System.arraycopy(values, 0, all, 2, values.length);
        }
        return new Run(sandbox, all, timeLimit);
    }

    /** These terms, with a path for <code>${run.NAME}</code>. */
    public Run with(String name, Path value) {
        return with(name, value.toAbsolutePath().toString());
    }

    /** These terms, with a time after which the work is ended. */
    public Run timeLimit(Duration limit) {
        if (limit.isNegative() || limit.isZero()) {
            throw new IllegalArgumentException("a time limit must be positive, and this is " + limit);
        }
        return new Run(sandbox, values, limit);
    }

    /**
     * Does the work in the sandbox, on this thread. What it has started ends with it, unless the sandbox's static fields or
     * the work itself keep it.
     *
     * @throws TimeoutException past the time limit
     * @throws CancellationException if the sandbox is stopped meanwhile
     * @throws IllegalArgumentException if a value does not fit the rule that names it
     * @throws Exception what the work throws
     */
    public <T> T call(Callable<T> work) throws Exception {
        Objects.requireNonNull(work, "work");
        Thread thread = Thread.currentThread();
        ClassLoader loader = thread.getContextClassLoader();
        long limit = timeLimit == null ? 0 : TimeUnit.NANOSECONDS.convert(timeLimit);
        long token = Agent.enter(sandbox.id(), values, limit, Ended.INSTANCE);
        T result = null;
        Throwable thrown = null;
        try {
            result = within(work);
        } catch (Throwable any) {
            thrown = any;
        }
        int outcome;
        try {
            outcome = Agent.leave(token, work, Ended.INSTANCE);
        } catch (Ended onItsWay) {
            outcome = Agent.leave(token, work, Ended.INSTANCE);
        }
        if (thread.getContextClassLoader() != loader) {
            thread.setContextClassLoader(loader);
        }
        if (outcome == Agent.TIMED_OUT) {
            throw timedOut();
        }
        if (outcome == Agent.STOPPED || thrown instanceof Ended) {
            throw new CancellationException(outcome == Agent.STOPPED ? "the sandbox " + sandbox + " was stopped"
                    : "the code that has called the sandbox " + sandbox + " is being ended");
        }
        return thrown == null ? result : Run.<T, Exception>rethrow(thrown);
    }

    private TimeoutException timedOut() {
        try {
            return new TimeoutException("the run in the sandbox " + sandbox + " took more than "
                    + (timeLimit == null ? "the run around it had left" : timeLimit));
        } catch (OutOfMemoryError byTheWork) {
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
