package io.github.aresagent.internal.runs;

import io.github.aresagent.internal.agent.Agent;

/** A grader whose {@code main} just returns would wait for ever for a pool that supervised code has kept. */
final class MainThread {
    private Thread main;
    private volatile int status;
    private boolean isExiting;

    MainThread() {
        ThreadGroup group = Thread.currentThread().getThreadGroup();
        Thread[] threads = new Thread[group.activeCount() + 8];
        for (int index = group.enumerate(threads) - 1; index >= 0; index--) {
            main = threads[index].getName().equals("main") ? threads[index] : main;
        }
        if (main != null) {
            Thread.UncaughtExceptionHandler handler = main.getUncaughtExceptionHandler();
            main.setUncaughtExceptionHandler((thread, thrown) -> {
                status = 1;
                handler.uncaughtException(thread, thrown);
            });
        }
    }

    /** Ends the JVM with the status that it would have had. */
    void exitIfOnlyLeftoversRun() {
        if (main == null || main.isAlive() || isExiting) {
            return;
        }
        boolean hasLeftover = false;
        for (Thread thread : Thread.getAllStackTraces().keySet()) {
            if (!thread.isDaemon() && !thread.getName().equals("DestroyJavaVM")) {
                if (!Agent.isLeftover(thread)) {
                    return;
                }
                hasLeftover = true;
            }
        }
        if (hasLeftover) {
            isExiting = true;
            // The watchdog has yet to look after the shutdown hooks.
            new Thread(() -> System.exit(status), "ares-exit").start();
        }
    }
}
