package io.github.aresagent.internal.runs;

import java.util.concurrent.ForkJoinWorkerThread;

/** Finds out whether tests run in parallel, whichever framework or build tool has arranged that. */
final class Parallelism {
    private static Thread last;
    private static int openRuns;
    private static volatile boolean isSeen;

    private Parallelism() {
    }

    /** The calling thread opens a run. Returns {@link #isSeen}. */
    static synchronized boolean noteOpened() {
        Thread thread = Thread.currentThread();
        isSeen |= thread instanceof ForkJoinWorkerThread || (openRuns > 0 && thread != last);
        last = thread;
        openRuns++;
        return isSeen;
    }

    static synchronized void noteClosed() {
        openRuns--;
    }

    static boolean isSeen() {
        return isSeen;
    }
}
