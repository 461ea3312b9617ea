package io.github.aresagent.internal.junit4;

import io.github.aresagent.internal.agent.Agent;
import io.github.aresagent.internal.failures.Step;
import io.github.aresagent.internal.failures.Step.Outcome;
import io.github.aresagent.internal.jvm.LimitedStream;
import io.github.aresagent.internal.runs.Run;
import io.github.aresagent.internal.runs.Session;
import io.github.aresagent.internal.runs.Work;
import io.github.aresagent.internal.terms.Terms;
import java.io.PrintStream;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** A test or a class of tests that is running, within those that its thread has begun before. */
final class Scope {
    private static final ThreadLocal<Scope> INNERMOST = new ThreadLocal<>();
    /** For tests that are given a thread of their own. */
    private static final Map<Class<?>, Scope> OF_CLASS = new ConcurrentHashMap<>();

    /** What the framework knows a test by. Null for a class. */
    private final Object test;
    private final Class<?> type;
    private final Scope outer = INNERMOST.get();
    private final Terms terms;
    /** Null if the terms have a problem, with which each step then fails. */
    private final Run run;
    private final List<PrintStream> streams;
    private final boolean hasSession;
    private boolean isSpent;

    private Scope(Object test, Class<?> type, Terms terms) {
        this.test = test;
        this.type = type;
        this.terms = terms;
        Scope parent = outer != null || type == null ? outer : OF_CLASS.get(type);
        Run around = parent == null ? null : parent.run;
        run = terms.problem() != null ? null : test == null ? Run.container(around, terms) : Run.test(around, terms);
        hasSession = parent == null;
        if (hasSession) {
            Session.begin();
        }
        streams = List.of(System.out, System.err);
        INNERMOST.set(this);
    }

    /** Whether a call is the work of the runner itself, and not of a test or a submission that uses JUnit. */
    static boolean isRunnersCall() {
        if (Agent.isSupervisedCall()) {
            return false;
        }
        Work work = Work.current();
        if (work != null) {
            work.setHasParts(false);
        }
        return work == null;
    }

    /** The type may be null. */
    static Scope ofClass(Class<?> type) {
        Scope scope = new Scope(null, type, terms(type, null));
        if (type != null) {
            OF_CLASS.putIfAbsent(type, scope);
        }
        return scope;
    }

    /** The type and the method's name may be null. */
    static Scope ofTest(Object test, Class<?> type, String method) {
        return new Scope(test, type, terms(type, method));
    }

    static Terms terms(Class<?> type, String name) {
        List<AnnotatedElement> elements = new ArrayList<>();
        if (type != null) {
            methodNamed(type, name).ifPresent(elements::add);
            elements.add(type);
        }
        return Terms.of(elements);
    }

    /** A test's name may go on after its method's, as with the parameters in brackets. */
    private static Optional<Method> methodNamed(Class<?> type, String test) {
        String name = test == null ? "" : test.split("\\P{javaJavaIdentifierPart}", 2)[0];
        try {
            return Stream.of(type.getMethods()).filter(method -> method.getName().equals(name))
                    .min(Comparator.comparingInt(Method::getParameterCount));
        } catch (LinkageError whichJUnitReports) {
            return Optional.empty();
        }
    }

    /** The class of that name that this thread is running, or else the one that its loader finds. Or null. */
    static Class<?> classNamed(String name) {
        for (Scope scope = INNERMOST.get(); scope != null; scope = scope.outer) {
            if (scope.type != null && scope.type.getName().equals(name)) {
                return scope.type;
            }
        }
        try {
            return Class.forName(name, false, Thread.currentThread().getContextClassLoader());
        } catch (ClassNotFoundException | LinkageError onlyAName) {
            return INNERMOST.get() == null ? null : INNERMOST.get().type;
        }
    }

    /** This thread's open scope for that test, or null. */
    static Scope find(Object test) {
        Scope scope = INNERMOST.get();
        while (scope != null && !test.equals(scope.test)) {
            scope = scope.outer;
        }
        return scope;
    }

    /** Runs a whole test as one step, so that its rules, fixtures and method share a thread. */
    static void runTest(Class<?> type, String method, Step<?> whole) throws Throwable {
        Scope scope = INNERMOST.get();
        if (scope != null && scope.test != null && !scope.isSpent) {
            scope.runWhole(whole);
        } else {
            Scope own = ofTest(whole, type, method);
            own.closeAfter(() -> own.runWhole(whole));
        }
    }

    private Object runWhole(Step<?> whole) throws Throwable {
        isSpent = true;
        terms.check();
        // A grader's listener has begun to capture the test's output.
        if (!streams.equals(List.of(System.out, System.err))) {
            LimitedStream.install();
        }
        return run.stepAndClose(() -> {
            Work.current().setHasParts(true);
            return whole.run();
        }, ThreadLocals.ofLibraries());
    }

    /**
     * Runs a method or a constructor of the tests'. Outside of a whole test, that is a step of its own.
     *
     * @param method null for a constructor
     */
    static <T> T call(Class<?> type, Method method, Step<T> call) throws Throwable {
        Scope open = INNERMOST.get();
        if (Agent.isSupervisedCall() || (open == null && Work.isLate())) {
            return call.run();
        }
        Work work = Work.current();
        if (work != null) {
            return work.part(method, call);
        }
        if (open != null && !open.isSpent) {
            return open.step(method, call);
        }
        Scope own = ofClass(type);
        return own.closeAfter(() -> own.step(method, call));
    }

    private <T> T step(Method method, Step<T> step) throws Throwable {
        terms.check();
        return run.step(step, method == null ? terms : terms.forFixture(method));
    }

    /** What the work throws comes before what is found afterwards. */
    <T> T closeAfter(Step<T> work) throws Throwable {
        Outcome<T> outcome = Outcome.of(work);
        AssertionError late = close();
        if (late != null && outcome.thrown() == null) {
            throw late;
        }
        return outcome.get();
    }

    /** Closes it, and those within it that a runner has left open. Returns what no step has reported, or null. */
    AssertionError close() {
        while (INNERMOST.get() != this) {
            INNERMOST.get().close();
        }
        INNERMOST.set(outer);
        OF_CLASS.values().remove(this);
        try {
            if (run != null) {
                run.close();
            }
            return null;
        } catch (AssertionError late) {
            return late;
        } finally {
            if (hasSession) {
                Session.end();
            }
        }
    }
}
