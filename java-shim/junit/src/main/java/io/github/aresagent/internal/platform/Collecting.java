package io.github.aresagent.internal.platform;

import io.github.aresagent.internal.agent.Agent;
import io.github.aresagent.internal.agent.Host;
import io.github.aresagent.internal.runs.Work;

/**
 * What the agent has the platform's {@code ThrowableCollector} call. Whatever a test or container throws comes by there,
 * also from where no extension can come between.
 */
public final class Collecting {
    private Collecting() {
    }

    /** JUnit would give up the whole run at an {@link OutOfMemoryError}. */
    public static void rethrowIfUnrecoverable(Throwable thrown) {
    }

    public static Throwable add(Object collector, Throwable thrown) {
        return Work.betweenSteps(thrown);
    }

    /** Has this class loaded and linked while the heap has room. */
    public static void prepare() {
        if (Agent.problem() == null && !Host.IS_UNGUARDED) {
            add(null, new AssertionError());
        }
    }
}
