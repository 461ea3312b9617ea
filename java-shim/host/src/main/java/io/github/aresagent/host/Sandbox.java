package io.github.aresagent.host;

import java.util.Objects;
import java.util.Optional;

/** Some untrusted code, and the rules that the policy has for it. */
public final class Sandbox {
    private final int id;
    private final String name;

    private Sandbox(int id) {
        this.id = id;
        name = Agent.name(id);
    }

    /**
     * The sandbox of that name: one under {@code sandboxes}, {@code NAME/FILE} for a separate one, or {@code default}.
     *
     * @throws IllegalArgumentException if the policy has none
     */
    public static Sandbox named(String name) {
        Agent.require();
        return new Sandbox(Agent.find(Objects.requireNonNull(name, "name")));
    }

    /** The sandbox that a class belongs to. It is empty for a trusted class. */
    public static Optional<Sandbox> of(Class<?> type) {
        Agent.require();
        int id = Agent.sandboxOf(Objects.requireNonNull(type, "type"));
        return id == Agent.NO_SANDBOX ? Optional.empty() : Optional.of(new Sandbox(id));
    }

    /** Its name in the policy. */
    public String name() {
        return name;
    }

    /** A run with no values, and no limits but the policy's. Nothing happens until its {@link Run#call}. */
    public Run run() {
        return new Run(this, null, 0, 0, 0);
    }

    /**
     * Gives this sandbox every class that a loader or one of its children defines from now on. Those classes may read the
     * folders and jars that a {@link java.net.URLClassLoader} has at this moment.
     *
     * @throws IllegalArgumentException if the loader is the JVM's own, or another sandbox's
     */
    public void supervise(ClassLoader loader) {
        Agent.supervise(id, Objects.requireNonNull(loader, "loader"));
    }

    /**
     * Ends its threads, processes and sockets, as a host must before it drops a plugin's loader. Its runs throw a
     * {@link java.util.concurrent.CancellationException}, and so does its code on any other thread. The sandbox
     * can be used again.
     */
    public void stop() {
        Agent.stop(id, Ended.INSTANCE);
    }

    int id() {
        return id;
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Sandbox sandbox && sandbox.id == id;
    }

    @Override
    public int hashCode() {
        return id;
    }

    @Override
    public String toString() {
        return name;
    }
}
