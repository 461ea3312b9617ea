package io.github.aresagent.internal.junit4;

import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import junit.framework.TestCase;

/** The detours of tests that extend {@link TestCase}. Each method is named after the one whose calls it gets. */
public final class JUnit3 {
    private JUnit3() {
    }

    public static void runBare(TestCase test) throws Throwable {
        if (!Scope.isRunnersCall()) {
            test.runBare();
            return;
        }
        try {
            Scope.runTest(test.getClass(), test.getName(), () -> {
                test.runBare();
                return null;
            });
        } catch (@SuppressWarnings({"deprecation", "removal"}) ThreadDeath endsTheWholeRun) {
            throw new AssertionError(endsTheWholeRun);
        }
    }

    /** A suite makes all its tests before the first one runs. */
    public static Object newInstance(Constructor<?> constructor, Object[] arguments) throws InvocationTargetException {
        try {
            return Scope.call(constructor.getDeclaringClass(), null, () -> {
                try {
                    return constructor.newInstance(arguments);
                } catch (InvocationTargetException thrown) {
                    throw thrown.getCause();
                }
            });
        } catch (Throwable thrown) {
            throw new InvocationTargetException(thrown);
        }
    }
}
