package io.github.aresagent.internal.runs;

import io.github.aresagent.internal.agent.Agent;
import io.github.aresagent.internal.agent.Host;
import io.github.aresagent.internal.failures.AresFailure;
import io.github.aresagent.internal.terms.Terms;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/**
 * The limits for supervised code that JUnit's own threads meet between steps, where no worker can stand in for them: in
 * a {@code @MethodSource}, in an argument's {@code toString}, in another extension. It also sees to it that the JVM
 * ends, since Gradle writes no report until it has.
 */
public final class Watchdog {
    private static final long PERIOD = TimeUnit.MILLISECONDS.toNanos(100);
    private static final Map<Thread, Watch> WATCHES = new ConcurrentHashMap<>();
    /** The limit in milliseconds for shutdown hooks, which belong to no test. A shorter one of any test replaces it. */
    private static final AtomicLong SHORTEST = new AtomicLong(10_000);
    private static volatile boolean isShuttingDown;

    static {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> isShuttingDown = true));
        MainThread main = new MainThread();
        Thread thread = new Thread(() -> patrol(main), "ares-watchdog");
        thread.setDaemon(true);
        if (Agent.problem() == null && !Host.IS_UNGUARDED) {
            thread.start();
        }
    }

    /** A limit in milliseconds or 0, and when the thread was last seen outside supervised code. */
    private record Watch(long timeLimit, long lastOutside) {
    }

    private Watchdog() {
    }

    /** Sets the calling thread's limits from now on. */
    public static void watch(Terms terms) {
        if (terms.timeLimit() > 0) {
            SHORTEST.accumulateAndGet(terms.timeLimit(), Math::min);
        }
        if (terms.hasLimit()) {
            WATCHES.put(Thread.currentThread(), new Watch(terms.timeLimit(), System.nanoTime()));
        } else {
            unwatch();
        }
    }

    static void unwatch() {
        WATCHES.remove(Thread.currentThread());
    }

    private static void patrol(MainThread main) {
        while (true) {
            Thread.interrupted();
            LockSupport.parkNanos(PERIOD);
            try {
                if (isShuttingDown) {
                    Watch watch = new Watch(SHORTEST.get(), System.nanoTime());
                    Thread.getAllStackTraces().keySet().forEach(thread -> WATCHES.putIfAbsent(thread, watch));
                } else {
                    main.exitIfOnlyLeftoversRun();
                }
                WATCHES.keySet().removeIf(thread -> !thread.isAlive());
                WATCHES.forEach(Watchdog::inspect);
            } catch (OutOfMemoryError bySomeTest) {
                // That test makes room again.
            }
        }
    }

    private static void inspect(Thread thread, Watch watch) {
        String place = Agent.locate(thread, Agent.NO_RUN);
        long now = System.nanoTime();
        long millis = TimeUnit.NANOSECONDS.toMillis(now - watch.lastOutside());
        String breach = place == null ? null : Agent.budgetVerdict(thread, false);
        boolean isDue = breach != null || (watch.timeLimit() > 0 && millis > watch.timeLimit());
        if ((place == null || isDue) && WATCHES.replace(thread, watch, new Watch(watch.timeLimit(), now))
                && place != null) {
            Agent.recall(thread, breach != null ? AresFailure.overBudget(breach).forReport()
                    : AresFailure.timedOutOrDeadlocked(thread, watch.timeLimit(), place).forReport());
        }
    }
}
