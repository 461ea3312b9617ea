package io.github.aresagent.internal.jvm;

import io.github.aresagent.internal.agent.Ended;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Ends threads as far as Java can without the agent. */
public final class UnguardedThreads {
    private static final long PATIENCE_MILLIS = 100;
    private static final Set<Thread> GIVEN_UP = ConcurrentHashMap.newKeySet();

    private UnguardedThreads() {
    }

    /** Interrupts a thread, and stops it on a JDK that can. Otherwise it runs on until it prints. */
    public static void end(Thread thread) {
        GIVEN_UP.removeIf(earlier -> !earlier.isAlive());
        GIVEN_UP.add(thread);
        thread.interrupt();
        try {
            thread.join(PATIENCE_MILLIS);
            if (thread.isAlive()) {
                thread.setPriority(Thread.MIN_PRIORITY);
                Thread.class.getMethod("stop").invoke(thread);
            }
        } catch (InterruptedException meantForTheCaller) {
            Thread.currentThread().interrupt();
        } catch (ReflectiveOperationException since20) {
            // It is given up.
        }
    }

    /** Throws in a thread that has been given up. */
    public static void check() {
        if (GIVEN_UP.contains(Thread.currentThread())) {
            throw new Ended();
        }
    }
}
