package io.github.aresagent.host;

import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.function.Consumer;

/** What a host may do about all its sandboxes. */
public final class Host {
    private Host() {
    }

    /** Work with a result, which throws only what its lambda does. */
    @FunctionalInterface
    public interface Work<T, E extends Exception> extends Callable<T> {
        @Override
        T call() throws E;
    }

    /** Work with no result. */
    @FunctionalInterface
    public interface Action<E extends Exception> {
        /** Does it. */
        void run() throws E;
    }

    /** A listener that is being told of denials. */
    public interface Subscription extends AutoCloseable {
        /** It is told of no more. */
        @Override
        void close();
    }

    /** Whether the agent is there, in this jar's version. This is the one call that never throws. */
    public static boolean isGuarded() {
        return Agent.isThere();
    }

    /**
     * Does work on the host's authority, though a plugin has called. Check what the plugin has passed first. Supervised code
     * that the work calls is supervised again.
     */
    public static <T, E extends Exception> T privileged(Work<T, E> work) throws E {
        Agent.require();
        // The agent knows the frames of this name, so each must make the check itself.
        Agent.checkService();
        return work.call();
    }

    /** As {@link #privileged(Work)}. */
    public static <T> T privileged(Callable<T> work) throws Exception {
        Agent.require();
        Agent.checkService();
        return work.call();
    }

    /** As {@link #privileged(Work)}. */
    public static <E extends Exception> void privileged(Action<E> action) throws E {
        Agent.require();
        Agent.checkService();
        action.run();
    }

    /**
     * Tells a listener of each denial from now on, on a thread of its own. One that falls more than 1,024 denials behind is
     * told how many it has {@linkplain Denial#missed missed}. What it throws goes to the thread's exception handler.
     */
    public static Subscription onDenial(Consumer<? super Denial> listener) {
        Agent.require();
        return Listening.start(Objects.requireNonNull(listener, "listener"));
    }

    /**
     * Reads the policy file again. A class keeps its sandbox, and a sandbox that the file no longer has is denied everything.
     *
     * @throws IllegalArgumentException with the place of a mistake in the file. The old rules then stay in force.
     */
    public static void reload() {
        Agent.require();
        Agent.reload();
    }
}
