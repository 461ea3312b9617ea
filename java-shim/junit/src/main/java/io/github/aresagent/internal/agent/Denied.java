package io.github.aresagent.internal.agent;

import java.util.OptionalInt;

/** A denial as the agent tells it. Its failure is what a test says for it, and begins with what a student can use. */
public record Denied(String action, String target, String message, OptionalInt exitStatus, String failure) {
    /** From the components as text, in their order. An empty status is none. Null for null. */
    public static Denied of(String[] fields) {
        if (fields == null) {
            return null;
        }
        OptionalInt status = fields[3].isEmpty() ? OptionalInt.empty() : OptionalInt.of(Integer.parseInt(fields[3]));
        return new Denied(fields[0], fields[1], fields[2], status, fields[4]);
    }
}
