package io.github.aresagent;

/**
 * What a program did. Lines end in {@code \n} on every system.
 *
 * @param output what it wrote to {@code System.out}
 * @param errorOutput what it wrote to {@code System.err}
 * @param exitStatus the status of its exit, or 0 if it ended without one
 */
public record ProgramResult(String output, String errorOutput, int exitStatus) {
}
