package io.github.aresagent.internal.jvm;

import io.github.aresagent.internal.agent.Agent;
import java.io.PrintWriter;
import java.io.Writer;

/** Gets the JVM going again after supervised code has filled the heap, and holds on to it. */
public final class Heap {
    private static final Runtime RUNTIME = Runtime.getRuntime();
    private static final long SIZE = RUNTIME.maxMemory();
    /** More than a region of G1, which has nothing to allocate from until a whole one is free. */
    private static final int RESERVE_BYTES = (int) Math.min(Math.max(SIZE / 1024, 2 << 20), 64 << 20);

    /** Room to report the failure in. */
    private static volatile byte[] reserve;
    private static volatile boolean wasFull;
    /** When the last run began, with its garbage. */
    private static volatile long usedBefore;

    static {
        // JUnit passes the error on with these. A class whose initialiser meets a full heap is broken for good.
        for (String name : new String[] {"ExceptionUtils", "Preconditions", "UnrecoverableExceptions"}) {
            try {
                Class.forName("org.junit.platform.commons.util." + name);
            } catch (ClassNotFoundException inOtherVersions) {
                // Then it is not needed either.
            }
        }
        // So are those behind a stack trace, which a thread prints when it dies of a full heap.
        new Throwable().printStackTrace(new PrintWriter(Writer.nullWriter()));
    }

    private Heap() {
    }

    /** Before a run. What fills the heap now belongs to no test, so smaller static fields are emptied too. */
    public static void prepare() {
        if (wasFull) {
            wasFull = false;
            for (long bytes = SIZE / 16; bytes >= SIZE / 1024 && staysOver(SIZE / 2); bytes /= 8) {
                Agent.free(Agent.SUPERVISED_CLASSES, bytes);
            }
        }
        try {
            reserve = reserve == null ? new byte[RESERVE_BYTES] : reserve;
        } catch (OutOfMemoryError stillFull) {
            wasFull = true;
        }
        usedBefore = used();
    }

    /** Allocates nothing. */
    public static void useReserve() {
        reserve = null;
        wasFull = true;
    }

    /** For code that may have caught the error itself, or is still too busy collecting to get one. */
    public static void useReserveIfFull() {
        if (used() > SIZE / 10 * 8) {
            useReserve();
        }
    }

    /**
     * After a step, and before its failure is put into words: the reserve may have lain in a survivor space, where
     * nothing is allocated. A list that doubles runs out of memory with less than half of the heap in use.
     *
     * @param hasRunOut whether the step has ended with an {@link OutOfMemoryError}
     */
    public static void recover(boolean hasRunOut) {
        if (!wasFull || !staysOver(SIZE / 3)) {
            return;
        }
        Agent.free(Agent.SUPERVISED_CLASSES, SIZE / 8);
        // What the tests keep may be a fixture that was large all along, and that other tests need.
        long grown = hasRunOut ? Math.max(SIZE / 3, usedBefore + SIZE / 8) : SIZE;
        for (int keepers = Agent.SUPERVISED_OBJECTS; keepers <= Agent.TESTS; keepers++) {
            if (staysOver(Math.min(grown, SIZE / 10 * 9))) {
                Agent.free(keepers, SIZE / 8);
            }
        }
    }

    private static boolean staysOver(long bytes) {
        if (used() > bytes) {
            System.gc();
        }
        return used() > bytes;
    }

    private static long used() {
        return RUNTIME.totalMemory() - RUNTIME.freeMemory();
    }
}
