package io.github.aresagent.internal.agent;

import java.util.OptionalInt;

/** A denial as the agent tells it. */
public record Denied(String action, String target, String message, OptionalInt exitStatus) {
    /** From the components as text, in their order. An empty status is none. Null for null. */
    public static Denied of(String[] fields) {
        if (fields == null) {
            return null;
        }
        OptionalInt status = fields[3].isEmpty() ? OptionalInt.empty() : OptionalInt.of(Integer.parseInt(fields[3]));
        return new Denied(fields[0], fields[1], fields[2], status);
    }
}
