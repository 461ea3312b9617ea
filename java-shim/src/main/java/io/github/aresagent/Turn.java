package io.github.aresagent;

/** The right to run under a policy. The JVM has one policy at a time, so tests whose policies differ take turns. */
final class Turn {
    /** The policy of the turn that a thread is within, if any. */
    static final ThreadLocal<Integer> HELD = new ThreadLocal<>();

    private static final Object LOCK = new Object();
    private static int active = Agent.STARTING_POLICY;
    private static int holders;

    private final int policy;
    /** A thread can meet a test within a test: a dynamic one, or one that it steals while it waits. */
    private final Integer outer = HELD.get();

    private Turn(int policy) {
        this.policy = policy;
    }

    /** Waits until no test runs under another policy. */
    static Turn take(int policy) {
        Turn turn = new Turn(policy);
        change(turn.outer, policy);
        return turn;
    }

    /** Ends the turn, on the thread that took it. */
    void giveBack() {
        change(policy, outer);
    }

    /** Sets the policy for what runs between tests, unless a test is running. */
    static void rest(int policy) {
        synchronized (LOCK) {
            if (holders == 0) {
                activate(policy);
            }
        }
    }

    private static void change(Integer from, Integer to) {
        if (from != null && from.equals(to)) {
            return;
        }
        synchronized (LOCK) {
            if (from != null && --holders == 0) {
                LOCK.notifyAll();
            }
            if (to != null) {
                awaitRoomFor(to);
                activate(to);
                holders++;
            }
        }
        HELD.set(to);
    }

    private static void awaitRoomFor(int policy) {
        boolean wasInterrupted = false;
        while (holders > 0 && active != policy) {
            try {
                LOCK.wait();
            } catch (InterruptedException meantForTheTest) {
                wasInterrupted = true;
            }
        }
        if (wasInterrupted) {
            Thread.currentThread().interrupt();
        }
    }

    private static void activate(int policy) {
        if (active != policy) {
            Agent.activate(policy);
            active = policy;
        }
    }
}
