package io.github.aresagent;

import io.github.aresagent.internal.programs.Program;

/** What a program under {@link Ares#runMain} calls in place of {@code System.exit}. Tests have no use for it. */
public final class ProgramExit {
    private ProgramExit() {
    }

    /**
     * Ends the calling program, and never the JVM.
     *
     * @param status the program's exit status
     */
    public static void exit(int status) {
        Program.exitCurrent(status);
    }
}
