package io.github.aresagent.internal.failures;

import java.util.stream.Stream;

/** The exceptions that skip a test. They are known by name, since a JVM may have either alone. */
public final class Aborts {
    private static final String OF_PLATFORM = "org.opentest4j.TestAbortedException";
    private static final String OF_JUNIT_4 = "org.junit.internal.AssumptionViolatedException";

    private Aborts() {
    }

    /** One that the framework of the calling thread's test knows. */
    public static RuntimeException forCallingTest(String message) {
        boolean isJUnit4 = Stream.of(new Throwable().getStackTrace())
                .anyMatch(frame -> frame.getClassName().startsWith("org.junit.runners."));
        return make(isJUnit4 ? OF_JUNIT_4 : OF_PLATFORM, Thread.currentThread().getContextClassLoader(), message);
    }

    public static boolean isOne(Throwable thrown) {
        return kindOf(thrown.getClass()) != null;
    }

    static RuntimeException like(Throwable abort, String message) {
        Class<?> kind = kindOf(abort.getClass());
        return make(kind.getName(), kind.getClassLoader(), message);
    }

    private static Class<?> kindOf(Class<?> type) {
        return type == null || type.getName().equals(OF_PLATFORM) || type.getName().equals(OF_JUNIT_4) ? type
                : kindOf(type.getSuperclass());
    }

    private static RuntimeException make(String kind, ClassLoader loader, String message) {
        try {
            return (RuntimeException) Class.forName(kind, true, loader).getConstructor(String.class).newInstance(message);
        } catch (ReflectiveOperationException noFramework) {
            return new IllegalStateException(message, noFramework);
        }
    }
}
