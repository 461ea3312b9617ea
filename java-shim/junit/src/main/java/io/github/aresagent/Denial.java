package io.github.aresagent;

import java.util.OptionalInt;

/**
 * Something that the agent refused.
 *
 * @param action the message's verb, such as {@code read}, {@code execute} or {@code connect}
 * @param target what it was to be done to: a path, a command, a host and port
 * @param message Ares's sentence, then the supervised code's {@code (File.java:line)}
 * @param exitStatus the status, if the JVM was to end
 */
public record Denial(String action, String target, String message, OptionalInt exitStatus) {
}
