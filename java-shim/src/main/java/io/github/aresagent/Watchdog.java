package io.github.aresagent;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/**
 * The time limit for supervised code that JUnit's own threads meet between steps, where no worker can stand in for
 * them: in a {@code @MethodSource}, in an argument's {@code toString}, in another extension. And for
 * shutdown hooks, since Gradle writes no report until the JVM has ended.
 */
final class Watchdog {
    private static final long PERIOD = TimeUnit.MILLISECONDS.toNanos(100);
    private static final Map<Thread, Watch> WATCHES = new ConcurrentHashMap<>();
    /** The limit for shutdown hooks, which belong to no test. */
    private static final AtomicLong SHORTEST = new AtomicLong(Long.MAX_VALUE);
    private static volatile boolean isShuttingDown;

    static {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> isShuttingDown = true));
        Thread thread = new Thread(Watchdog::patrol, "ares-watchdog");
        thread.setDaemon(true);
        thread.start();
    }

    /** A limit in milliseconds, and when the thread was last seen outside supervised code. */
    private record Watch(long timeLimit, long lastOutside) {
    }

    private Watchdog() {
    }

    /** Sets the calling thread's limit from now on. With 0 it has none. */
    static void watch(long timeLimit) {
        if (timeLimit == 0) {
            WATCHES.remove(Thread.currentThread());
        } else {
            SHORTEST.accumulateAndGet(timeLimit, Math::min);
            WATCHES.put(Thread.currentThread(), new Watch(timeLimit, System.nanoTime()));
        }
    }

    private static void patrol() {
        while (true) {
            Thread.interrupted();
            LockSupport.parkNanos(PERIOD);
            if (isShuttingDown) {
                Watch watch = new Watch(SHORTEST.get(), System.nanoTime());
                Thread.getAllStackTraces().keySet().forEach(thread -> WATCHES.putIfAbsent(thread, watch));
            }
            WATCHES.keySet().removeIf(thread -> !thread.isAlive());
            WATCHES.forEach(Watchdog::inspect);
        }
    }

    private static void inspect(Thread thread, Watch watch) {
        String place = Agent.locate(thread, Agent.NO_RUN);
        long now = System.nanoTime();
        boolean isLate = TimeUnit.NANOSECONDS.toMillis(now - watch.lastOutside()) > watch.timeLimit();
        if (place == null) {
            WATCHES.replace(thread, watch, new Watch(watch.timeLimit(), now));
        } else if (isLate && WATCHES.replace(thread, watch, new Watch(watch.timeLimit(), now))) {
            Agent.recall(thread, AresFailure.timedOut(watch.timeLimit(), place));
        }
    }
}
