package io.github.aresagent.internal.agent;

import java.security.CodeSource;

/** Tells the submission's classes from all others. */
public final class Submission {
    private Submission() {
    }

    public static boolean has(Class<?> type) {
        return Host.IS_UNGUARDED ? isInMainOutput(type) : Agent.isSubmitted(type);
    }

    /** The folders of Maven, Gradle, IntelliJ IDEA and Eclipse. Nothing is guarded by this guess. */
    private static boolean isInMainOutput(Class<?> type) {
        CodeSource source = type.getProtectionDomain().getCodeSource();
        String path = source == null || source.getLocation() == null ? "" : source.getLocation().getPath();
        return path.matches(".*/(target/classes|classes/[^/]+/main|out/production/[^/]+|bin/main)/");
    }

    /** The {@code File.java:line} of its innermost frame among these, or null. */
    public static String placeIn(StackTraceElement[] frames) {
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
