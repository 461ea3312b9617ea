package io.github.aresagent.internal.agent;

import java.lang.management.ManagementFactory;

/**
 * The agent's natives, which it binds when this class is prepared. They throw a {@link SecurityException} if
 * supervised code is among their callers. A few serve such code through the extension, and only refuse its own calls.
 *
 * <p>Policies and runs are numbers that the agent hands out.
 */
public final class Agent {
    /** The agent must have the same. */
    private static final String VERSION = "0.3.0";

    /** The policy on the command line. */
    public static final int STARTING_POLICY = 0;
    /** The policy that allows nothing. */
    public static final int EMPTY_POLICY = 1;
    /** The policy that guards nothing. */
    public static final int OPEN_POLICY = 2;

    /** Keepers of memory: the static fields of supervised classes. */
    public static final int SUPERVISED_CLASSES = 0;
    /** The instances of supervised classes, whoever refers to them. */
    public static final int SUPERVISED_OBJECTS = 1;
    /** The tests' classes and their instances. */
    public static final int TESTS = 2;

    /** Stands where there is no run. */
    public static final int NO_RUN = 0;

    private Agent() {
    }

    /** Why no test can run in this JVM, or null if tests can. */
    public static String problem() {
        if (Host.IS_UNGUARDED) {
            return null;
        }
        try {
            checkVersion(VERSION);
            return null;
        } catch (IllegalStateException otherVersion) {
            return otherVersion.getMessage();
        } catch (UnsatisfiedLinkError unbound) {
            return isAnyAgentNamed()
                    ? "The ares agent is older than this ares-junit, or its policy turns it off. Start the JVM with the"
                            + " libares.so of " + VERSION + "."
                    : "The ares agent is not loaded, so nothing would guard this test. " + AgentFlag.advice();
        }
    }

    /** An earlier release binds nothing here. */
    private static boolean isAnyAgentNamed() {
        return ModuleLayer.boot().findModule("java.management").isPresent() && ManagementFactory.getRuntimeMXBean()
                .getInputArguments().stream().anyMatch(flag -> flag.matches("-agentpath:[^=]*libares\\.so(=.*)?"));
    }

    /** Throws if supervised code is among the callers. */
    public static void refuseSupervisedCaller() {
        try {
            checkVersion(VERSION);
        } catch (IllegalStateException | UnsatisfiedLinkError unusable) {
            // Each test fails with the problem.
        }
    }

    /** Throws unless the agent is there and trusts the caller, or there can be none. */
    public static void requireUnlessUnguarded() {
        String problem = problem();
        if (problem != null) {
            throw new IllegalStateException(problem);
        }
    }

    /** The agent puts a call of this in front of all that is public and static here, and of such constructors. */
    public static native void admit();

    /** Throws an {@link IllegalStateException} that says what to change, unless the agent has this version. */
    private static native void checkVersion(String version);

    /** Reads a policy, once for each file. Throws {@link IllegalArgumentException} with the cause if it cannot. */
    public static native int policy(String file);

    /** The policy that permits only what both of these do. */
    public static native int both(int policy, int other);

    /** The policy with the files, endpoints and threads of this YAML as well. Throws as {@link #policy} does. */
    public static native int extended(int policy, String yaml);

    public static native boolean hasBudget(int policy);

    /** Whether a test fails if an exception ends a thread that supervised code started. */
    public static native boolean failsOnUncaught(int policy);

    /** Names a test on the real stderr, which every build shows, if its policy turns the guards off. */
    public static native void warnIfUnguarded(int policy, String test);

    /** A line for each use of an API that the calling test's policy forbids, and then one for each hint. */
    public static native String[] forbiddenApis();

    /** What the starting policy supervises and where classes are, if it supervises none that tests load. Or null. */
    public static native String missingSubmission();

    /** What to do if a supervised test is an instructor's that lies in the submission's folder. Or null. */
    public static native String sharedFolder(Class<?> test);

    /** Whether supervised code is among the callers. */
    public static native boolean isSupervisedCall();

    /** Whether a class is supervised. */
    public static native boolean isSubmitted(Class<?> type);

    /** The code of the language that the agent's options name, or null. */
    public static native String language();

    /** Whether supervised code owns a thread, or it has been abandoned. */
    public static native boolean isLeftover(Thread thread);

    /** Whether a thread is one that the JDK has started for everybody, or is older than the first test. */
    public static native boolean isShared(Thread thread);

    /** The JDK's array of references to the calling thread's thread-locals, which has gaps. Or null. */
    public static native Object threadLocals(boolean areInheritable);

    /** Whether the JVM saw a throwable being made. */
    public static native boolean hasBacktrace(Throwable thrown);

    /** Has the agent call the methods of {@code Callbacks} in this class. */
    public static native void keepSettings(Class<?> keeper);

    /** How many of these bytes the calling thread's run may write now. The agent holds the rest back, or drops it. */
    public static native int output(boolean isErr, byte[] bytes, int offset, int length);

    /** What is left to write to stdout and to stderr for a run that is over. */
    public static native byte[][] heldOutput(int run);

    /** Why a thread's run must end for its memory or processor time, or null. A final answer may cost a collection. */
    public static native String budgetVerdict(Thread thread, boolean isFinal);

    /** Empties those fields of some keepers that each keep about that many bytes alive. */
    public static native void free(int keepers, long bytes);

    /** A policy's time limit in milliseconds, or else the starting policy's. 0 for none. */
    public static native long timeLimit(int policy);

    /** Begins a test or a container of tests, under a policy. The test itself may be supervised code. */
    public static native int open(int parent, boolean isTest, int policy, boolean isSupervised, boolean isParallel);

    /** Whether a run must be ended because it has all but filled the heap, which parallel runs need too. */
    public static native boolean isCrowding(int run);

    /** Says that it has been, and that the heap has room again. */
    public static native void forgetCrowding(int run);

    /** Makes a thread work for a run, as will those that it starts. Returns the run that it worked for. */
    public static native int assign(Thread thread, int run);

    /** Takes a run's denials, and returns the first one's {@linkplain Denied#of fields}, or null. */
    public static native String[] denial(int run);

    /** The same, but the denials stay. */
    public static native String[] pendingDenial(int run);

    /** Begins an expectation in the calling thread's run, and returns its mark. */
    public static native long expect(boolean onlyExit);

    /** Ends an expectation, and does as {@link #denial} for what it expected. */
    public static native String[] claim(long mark, boolean onlyExit);

    /** The {@code File.java:line} of the supervised code that a thread runs, or else any of the run's, or null. */
    public static native String locate(Thread thread, int run);

    /** The places where the deadlocked threads of a thread's run wait. Empty if there is no deadlock. */
    public static native String[] deadlock(Thread thread);

    /** Ends or abandons a run's worker, and all that the run's supervised code has running. */
    public static native void stop(Thread worker, int run, Throwable reason);

    /** Throws a thread out of the supervised code that it runs, and lets it live. */
    public static native void recall(Thread thread, Throwable reason);

    /** Ends or abandons one thread. */
    public static native void end(Thread thread, Throwable reason);

    /** Ends a run and what its supervised code left behind. Then does as {@link #denial}. */
    public static native String[] close(int run, Throwable reason);

    /** Makes the supervised code on this thread throw that, whatever it catches. */
    public static native void exit(Throwable reason);
}
