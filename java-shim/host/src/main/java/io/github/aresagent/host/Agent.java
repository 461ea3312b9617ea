package io.github.aresagent.host;

/** The agent's natives, which it binds when this class is prepared. Sandboxes are numbers that it hands out. */
final class Agent {
    /** Stands where there is no sandbox. */
    static final int NO_SANDBOX = -1;

    static final int STOPPED = 1;
    static final int OUT_OF_TIME = 2;
    static final int OUT_OF_CPU = 3;
    static final int OUT_OF_MEMORY = 4;
    /** The lowest bits of what {@link #leave} gives are one of those, or 0. The others are the limit that was passed. */
    static final int KIND_BITS = 3;

    /** The agent must have the same. */
    private static final String VERSION = "0.3.0";
    /** Why this jar cannot be used, or null. */
    private static final String PROBLEM = problem();

    private Agent() {
    }

    static boolean isThere() {
        return PROBLEM == null;
    }

    static void require() {
        if (PROBLEM != null) {
            throw new IllegalStateException(PROBLEM);
        }
    }

    private static String problem() {
        try {
            checkVersion(VERSION);
            return null;
        } catch (IllegalStateException otherVersion) {
            // A host that only asks whether it is guarded would not hear why it is not.
            System.err.println("ares: " + otherVersion.getMessage());
            return otherVersion.getMessage();
        } catch (UnsatisfiedLinkError | SecurityException noAgentForThisCopy) {
            return "The ares agent is not loaded, or is older than this ares-host, so nothing would be guarded. "
                    + "Start the JVM with -agentpath:/path/to/libares.so=policy.yaml, and the libares.so of " + VERSION + ".";
        }
    }

    /** Throws an {@link IllegalStateException} that says what to change, unless the agent has this version. */
    private static native void checkVersion(String version);

    /** Throws if supervised code is among the callers. So do all of these but {@link #checkService} and {@link #leave}. */
    static native void checkHost();

    /** Throws if supervised code has reached {@link Host#privileged} other than through trusted code's own call. */
    static native void checkService();

    /** Throws an {@link IllegalArgumentException} if there is no sandbox of that name. */
    static native int find(String name);

    static native int sandboxOf(Class<?> type);

    static native String name(int sandbox);

    static native void supervise(int sandbox, ClassLoader loader);

    /**
     * Begins a run on this thread, and returns the token for {@link #leave}.
     *
     * @param values names and their values in turn, or null
     * @param time in nanoseconds, or 0
     * @param cpu in nanoseconds, or 0
     * @param memory in bytes, or 0
     * @param reason is thrown in the run once it is over a limit: one of these, the policy's, or that of a run around it
     */
    static native long enter(int sandbox, String[] values, long time, long cpu, long memory, Throwable reason);

    /** Ends what the run has started, unless {@code work} keeps it. See {@link #KIND_BITS} for the result. */
    static native long leave(long token, Object work, Throwable reason);

    static native void stop(int sandbox, Throwable reason);

    /** The number that the next denial will have. */
    static native long listen();

    /** The number and the parts of the first denial from that number on that is still kept, or null after a while. */
    static native String[] nextDenial(long number);

    /** Throws an {@link IllegalArgumentException} if the file is bad. */
    static native void reload();
}
