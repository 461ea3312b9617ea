package io.github.aresagent;

import java.io.PrintWriter;
import java.io.Writer;

/** What a step throws may be of a supervised class, whose methods JUnit and the build tool go on to call. */
final class Exceptions {
    private Exceptions() {
    }

    /**
     * Runs a step, and prints what it throws into nothing. A {@code getMessage} that fails or never returns does so
     * here, within the test and its time limit, and not in a reporter that would take the other results with it.
     */
    static <T> T reportable(Step<T> step) throws Throwable {
        try {
            return step.run();
        } catch (Throwable thrown) {
            if (thrown.getClass() != OutOfMemoryError.class && !canPrint(thrown)) {
                String type = thrown.getClass().getName();
                throw new AresFailure(type + " was thrown, and its message cannot be read.", null);
            }
            throw thrown;
        }
    }

    private static boolean canPrint(Throwable thrown) {
        try {
            thrown.getMessage();
            thrown.getStackTrace();
            thrown.printStackTrace(new PrintWriter(Writer.nullWriter()));
            return true;
        } catch (Throwable unreadable) {
            return false;
        }
    }

    /** The innermost line outside the JDK, as the end of a message. */
    static String placeOf(Throwable thrown) {
        for (StackTraceElement frame : thrown.getStackTrace()) {
            if (frame.getModuleName() == null && frame.getFileName() != null) {
                return " (" + frame.getFileName() + ":" + frame.getLineNumber() + ")";
            }
        }
        return "";
    }
}
