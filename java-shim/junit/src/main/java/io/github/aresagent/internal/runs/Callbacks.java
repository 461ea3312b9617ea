package io.github.aresagent.internal.runs;

import io.github.aresagent.internal.agent.Agent;
import io.github.aresagent.internal.jvm.Heap;
import io.github.aresagent.internal.jvm.JvmSettings;

/** The methods that the agent calls. Each takes two numbers. */
final class Callbacks {
    static {
        Agent.keepSettings(Callbacks.class);
    }

    private Callbacks() {
    }

    /** Has the agent begin to call. */
    static void register() {
    }

    /** Somebody is about to change a {@link Setting}. */
    private static void changing(int setting, int run) {
        JvmSettings.changing(setting, run);
    }

    /** An exception is about to end the calling thread, which supervised code started. */
    private static void failing(int run, int unused) {
        Heap.useReserveIfFull();
        UncaughtExceptions.listen(run);
    }
}
