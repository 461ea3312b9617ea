package io.github.aresagent;

/** Tells the submission's classes from all others. */
final class Submission {
    private Submission() {
    }

    static boolean has(Class<?> type) {
        return Agent.isSubmitted(type);
    }

    /** The {@code File.java:line} of its innermost frame among these, or null. */
    static String placeIn(StackTraceElement[] frames) {
        for (StackTraceElement frame : frames) {
            if (frame.getFileName() != null && has(frame.getClassName())) {
                return frame.getFileName() + ":" + frame.getLineNumber();
            }
        }
        return null;
    }

    private static boolean has(String className) {
        try {
            return has(Class.forName(className, false, Thread.currentThread().getContextClassLoader()));
        } catch (ClassNotFoundException | LinkageError ofAnotherLoader) {
            return false;
        }
    }
}
