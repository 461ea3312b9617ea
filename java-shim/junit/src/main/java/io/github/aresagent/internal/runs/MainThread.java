package io.github.aresagent.internal.runs;

import io.github.aresagent.internal.agent.Agent;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * A grader whose {@code main} just returns would wait for ever for a pool that supervised code has kept, or for a thread
 * of the JDK's that it keeps busy, as a Swing timer does the event thread.
 */
final class MainThread {
    /** The JDK's threads end by themselves once they have been idle for a second. */
    private static final long PATIENCE = TimeUnit.SECONDS.toNanos(2);

    private static volatile List<Thread> afterTests = List.of();

    private final List<Thread> beforeTests = living();
    private final Thread main;
    private volatile int status;
    private boolean isExiting;
    private long lastNeeded = System.nanoTime();

    MainThread() {
        main = beforeTests.stream().filter(thread -> thread.getName().equals("main")).findFirst().orElse(null);
        if (main != null) {
            Thread.UncaughtExceptionHandler handler = main.getUncaughtExceptionHandler();
            main.setUncaughtExceptionHandler((thread, thrown) -> {
                status = 1;
                handler.uncaughtException(thread, thrown);
            });
        }
    }

    static void noteEndOfTests() {
        afterTests = living();
    }

    /** Those of an outer group come first. */
    private static List<Thread> living() {
        ThreadGroup group = Thread.currentThread().getThreadGroup();
        while (group.getParent() != null) {
            group = group.getParent();
        }
        Thread[] threads = new Thread[group.activeCount() + 16];
        return Arrays.asList(threads).subList(0, group.enumerate(threads));
    }

    /** Ends the JVM with the status that it would have had. */
    void exitIfOnlyLeftoversRun() {
        if (main == null || main.isAlive() || isExiting) {
            lastNeeded = System.nanoTime();
            return;
        }
        List<Thread> keepers = living().stream()
                .filter(thread -> !thread.isDaemon() && !thread.getName().equals("DestroyJavaVM")).toList();
        if (!keepers.stream().allMatch(thread -> Agent.isLeftover(thread) || isSharedSinceTests(thread))) {
            lastNeeded = System.nanoTime();
        } else if (keepers.stream().allMatch(Agent::isLeftover) ? !keepers.isEmpty()
                : System.nanoTime() - lastNeeded > PATIENCE) {
            isExiting = true;
            // The watchdog has yet to look after the shutdown hooks.
            new Thread(() -> System.exit(status), "ares-exit").start();
        }
    }

    private boolean isSharedSinceTests(Thread thread) {
        return afterTests.contains(thread) && !beforeTests.contains(thread) && Agent.isShared(thread);
    }
}
