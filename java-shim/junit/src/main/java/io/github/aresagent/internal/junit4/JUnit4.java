package io.github.aresagent.internal.junit4;

import io.github.aresagent.internal.agent.Agent;
import io.github.aresagent.internal.failures.Step;
import io.github.aresagent.internal.runs.Watchdog;
import io.github.aresagent.internal.runs.Work;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.concurrent.TimeUnit;
import org.junit.internal.builders.AnnotatedBuilder;
import org.junit.internal.runners.model.ReflectiveCallable;
import org.junit.runner.Description;
import org.junit.runner.Runner;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunNotifier;
import org.junit.runners.ParentRunner;
import org.junit.runners.model.FrameworkMethod;
import org.junit.runners.model.Statement;

/**
 * The detours of JUnit 4. Each method is named after the one that begins by calling it, or whose calls it gets.
 *
 * <p>Every runner tells a notifier when a test begins and ends, so that is where its run opens and closes.
 */
public final class JUnit4 {
    /** JUnit's own limit has that much longer to report a test in its own words. */
    private static final long LEEWAY_MILLIS = 500;
    private static final Method CLASS_BLOCK = opened(ParentRunner.class, "classBlock", RunNotifier.class);
    private static final Method REFLECTIVE_CALL = opened(ReflectiveCallable.class, "runReflectiveCall");

    private JUnit4() {
    }

    /** Has the agent read, and protect, every annotated policy before supervised code could change one. */
    public static Description fireTestRunStarted(Object notifier, Description all) {
        if (all != null && Scope.isRunnersCall()) {
            readPolicies(all);
            Watchdog.watch(Scope.terms(null, null));
        }
        return all;
    }

    private static void readPolicies(Description test) {
        Scope.terms(Scope.classNamed(test.getClassName()), test.getMethodName());
        test.getChildren().forEach(JUnit4::readPolicies);
    }

    public static Description fireTestStarted(Object notifier, Description test) {
        // A notifier may pass the call on to another.
        if (Scope.isRunnersCall() && Scope.find(test) == null) {
            Scope.ofTest(test, Scope.classNamed(test.getClassName()), test.getMethodName());
        }
        return test;
    }

    public static Description fireTestFinished(Object notifier, Description test) {
        Scope scope = Scope.isRunnersCall() ? Scope.find(test) : null;
        AssertionError late = scope == null ? null : scope.close();
        if (late != null) {
            ((RunNotifier) notifier).fireTestFailure(new Failure(test, late));
        }
        return test;
    }

    /** Making the statement reads the class's rules, and so runs its initialiser. That is part of the class's run. */
    public static Statement classBlock(ParentRunner<?> runner, RunNotifier notifier) {
        Step<?> block = () -> evaluated((Statement) invoke(CLASS_BLOCK, runner, notifier));
        return statement(() -> forClass(classOf(runner), block));
    }

    /** A runner may read its parameters, and name its tests after them, while it is made. */
    public static Runner buildRunner(AnnotatedBuilder builder, Class<? extends Runner> runner, Class<?> type)
            throws Throwable {
        return forClass(type, () -> builder.buildRunner(runner, type));
    }

    /** For work on JUnit's own thread, where the watchdog keeps the time. */
    private static <T> T forClass(Class<?> type, Step<T> work) throws Throwable {
        return !Scope.isRunnersCall() ? work.run() : Scope.ofClass(type).closeAfter(() -> {
            try {
                return work.run();
            } catch (OutOfMemoryError exhausted) {
                throw Work.betweenSteps(exhausted);
            } catch (InvocationTargetException wrapper) {
                Throwable cause = wrapper.getCause();
                throw cause instanceof OutOfMemoryError ? Work.betweenSteps(cause) : wrapper;
            }
        });
    }

    public static Statement runLeaf(Object runner, Statement test) {
        return !Scope.isRunnersCall() ? test : statement(() -> {
            Scope.runTest(classOf((ParentRunner<?>) runner), null, Failures.tamed(() -> evaluated(test)));
            return null;
        });
    }

    /** JUnit calls all constructors and methods of the tests this way, and takes the wrapper off what they throw. */
    public static Object runReflectiveCall(ReflectiveCallable callable) throws InvocationTargetException {
        Step<Object> call = () -> {
            try {
                return invoke(REFLECTIVE_CALL, callable);
            } catch (InvocationTargetException thrown) {
                throw thrown.getCause();
            }
        };
        try {
            if (Agent.isSupervisedCall()) {
                return call.run();
            }
            FrameworkMethod called = fieldOf(callable, FrameworkMethod.class);
            Method method = called == null ? null : called.getMethod();
            return Scope.call(method == null ? null : method.getDeclaringClass(), method,
                    Work.current() == null ? Failures.tamed(call) : call);
        } catch (Throwable thrown) {
            throw new InvocationTargetException(thrown);
        }
    }

    /** For {@code @Test(timeout)} and the rule {@code Timeout}. */
    public static void evaluate(Object failOnTimeout) throws IllegalAccessException {
        Work work = Agent.isSupervisedCall() ? null : Work.current();
        if (work != null) {
            TimeUnit unit = fieldOf(failOnTimeout, TimeUnit.class);
            Long timeout = fieldOf(failOnTimeout, long.class);
            if (timeout != null && timeout > 0) {
                long millis = unit == null ? timeout : unit.toMillis(timeout);
                work.allowAtLeast(Math.max(millis, millis + LEEWAY_MILLIS));
            }
        }
    }

    private static Class<?> classOf(ParentRunner<?> runner) {
        return runner.getTestClass().getJavaClass();
    }

    private static Object evaluated(Statement statement) throws Throwable {
        statement.evaluate();
        return null;
    }

    private static Statement statement(Step<?> step) {
        return new Statement() {
            @Override
            public void evaluate() throws Throwable {
                step.run();
            }
        };
    }

    private static Method opened(Class<?> owner, String name, Class<?>... parameters) {
        try {
            Method method = owner.getDeclaredMethod(name, parameters);
            method.setAccessible(true);
            return method;
        } catch (NoSuchMethodException whichTheAgentHasSeen) {
            throw new IllegalStateException(whichTheAgentHasSeen);
        }
    }

    /** Throws what the method does. */
    private static Object invoke(Method method, Object receiver, Object... arguments) throws Throwable {
        try {
            return method.invoke(receiver, arguments);
        } catch (InvocationTargetException thrown) {
            throw thrown.getCause();
        }
    }

    /** The value of the first field of that type, whose name differs between releases. Or null. */
    @SuppressWarnings("unchecked")
    private static <T> T fieldOf(Object holder, Class<T> type) throws IllegalAccessException {
        for (Class<?> owner = holder.getClass(); owner != null; owner = owner.getSuperclass()) {
            for (Field field : owner.getDeclaredFields()) {
                if (field.getType() == type) {
                    field.setAccessible(true);
                    return (T) field.get(holder);
                }
            }
        }
        return null;
    }
}
