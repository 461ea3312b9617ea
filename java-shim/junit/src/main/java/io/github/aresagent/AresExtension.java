package io.github.aresagent;

import io.github.aresagent.internal.agent.Agent;
import io.github.aresagent.internal.runs.Run;
import io.github.aresagent.internal.runs.Watchdog;
import io.github.aresagent.internal.terms.Terms;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.TestInstance.Lifecycle;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.DynamicTestInvocationContext;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ExtensionContext.Namespace;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;

/** Gives each of Jupiter's classes and tests a run. {@link AresActivation} registers it: tests need not. */
public final class AresExtension implements InvocationInterceptor, ExecutionCondition, BeforeAllCallback,
        AfterAllCallback, BeforeEachCallback, AfterEachCallback {
    private static final Namespace RUNS = Namespace.create(new Object());

    /** A test's terms are asked for twice, and those of a template for each of its tests. */
    private static volatile Known last;

    private record Known(List<AnnotatedElement> elements, Terms terms) {
    }

    /** For JUnit's service loader. */
    public AresExtension() {
        AresListener.noteExtension();
    }

    /** Closes a run that gets no "after" callback, as when a test is skipped once it has been constructed. */
    @SuppressWarnings("deprecation") // Before 5.13, JUnit closes nothing else.
    private record Stored(Run run) implements AutoCloseable, ExtensionContext.Store.CloseableResource {
        @Override
        public void close() {
            run.close();
        }
    }

    /** From 5.12 on, this puts a test's constructor into the test's run, not the class's. */
    @Override
    public ExtensionContextScope getTestInstantiationExtensionContextScope(ExtensionContext root) {
        return ExtensionContextScope.TEST_METHOD;
    }

    /** Disables nothing. It is the one callback that comes on a template's thread before its arguments are made. */
    @Override
    public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
        Watchdog.watch(terms(context));
        return ConditionEvaluationResult.enabled(null);
    }

    @Override
    public void beforeAll(ExtensionContext context) {
        if (canRun(context)) {
            run(context);
        }
    }

    @Override
    public void beforeEach(ExtensionContext context) {
        run(context);
    }

    @Override
    public void afterEach(ExtensionContext context) {
        close(context);
    }

    @Override
    public void afterAll(ExtensionContext context) {
        close(context);
    }

    @Override
    public <T> T interceptTestClassConstructor(Invocation<T> invocation,
            ReflectiveInvocationContext<Constructor<T>> call, ExtensionContext context) throws Throwable {
        boolean isShared = context.getTestInstanceLifecycle().orElse(null) == Lifecycle.PER_CLASS;
        // Without the shared instance, the class's tests would have no results to say what is wrong.
        return isShared && !canRun(context) ? invocation.proceed() : step(invocation, context);
    }

    @Override
    public void interceptBeforeAllMethod(Invocation<Void> invocation, ReflectiveInvocationContext<Method> call,
            ExtensionContext context) throws Throwable {
        fixtureOrSkip(invocation, call, context);
    }

    @Override
    public void interceptBeforeEachMethod(Invocation<Void> invocation, ReflectiveInvocationContext<Method> call,
            ExtensionContext context) throws Throwable {
        fixture(invocation, call, context);
    }

    @Override
    public void interceptTestMethod(Invocation<Void> invocation, ReflectiveInvocationContext<Method> call,
            ExtensionContext context) throws Throwable {
        step(invocation, context);
    }

    @Override
    public void interceptTestTemplateMethod(Invocation<Void> invocation, ReflectiveInvocationContext<Method> call,
            ExtensionContext context) throws Throwable {
        step(invocation, context);
    }

    @Override
    public <T> T interceptTestFactoryMethod(Invocation<T> invocation, ReflectiveInvocationContext<Method> call,
            ExtensionContext context) throws Throwable {
        return step(invocation, context);
    }

    @Override
    public void interceptDynamicTest(Invocation<Void> invocation, DynamicTestInvocationContext call,
            ExtensionContext context) throws Throwable {
        Run.test(enclosing(context), terms(context)).stepAndClose(invocation::proceed, List.of());
    }

    @Override
    public void interceptAfterEachMethod(Invocation<Void> invocation, ReflectiveInvocationContext<Method> call,
            ExtensionContext context) throws Throwable {
        fixture(invocation, call, context);
    }

    @Override
    public void interceptAfterAllMethod(Invocation<Void> invocation, ReflectiveInvocationContext<Method> call,
            ExtensionContext context) throws Throwable {
        fixtureOrSkip(invocation, call, context);
    }

    private static <T> T step(Invocation<T> invocation, ExtensionContext context) throws Throwable {
        Run run = run(context);
        return run.step(invocation::proceed, run.terms());
    }

    private static void fixture(Invocation<Void> invocation, ReflectiveInvocationContext<Method> call,
            ExtensionContext context) throws Throwable {
        Run run = run(context);
        run.step(invocation::proceed, run.terms().forFixture(call.getExecutable()));
    }

    /** A class that cannot run does not fail as a whole, so that each of its tests fails with the reason. */
    private static void fixtureOrSkip(Invocation<Void> invocation, ReflectiveInvocationContext<Method> call,
            ExtensionContext context) throws Throwable {
        if (canRun(context)) {
            fixture(invocation, call, context);
        } else {
            invocation.skip();
        }
    }

    private static boolean canRun(ExtensionContext context) {
        return terms(context).problem() == null;
    }

    private static Terms terms(ExtensionContext context) {
        List<AnnotatedElement> elements = new ArrayList<>();
        for (ExtensionContext outer = context; outer != null; outer = outer.getParent().orElse(null)) {
            outer.getElement().ifPresent(elements::add);
        }
        Known known = last;
        if (known == null || known.terms().problem() != null || !known.elements().equals(elements)) {
            known = new Known(elements, Terms.of(elements));
            last = known;
        }
        return known.terms();
    }

    /** The context's run, which is opened on first use. */
    private static Run run(ExtensionContext context) {
        Run run = opened(context);
        if (run == null) {
            run = context.getTestMethod().isPresent() ? Run.test(enclosing(context), terms(context))
                    : Run.container(enclosing(context), terms(context));
            context.getStore(RUNS).put(context, new Stored(run));
        }
        return run;
    }

    private static Run opened(ExtensionContext context) {
        // Supervised code gets no further than this, even with a context that a test has handed it.
        Agent.refuseSupervisedCaller();
        // A store also answers for its parents, so each context is its own key.
        Stored stored = context.getStore(RUNS).get(context, Stored.class);
        return stored == null ? null : stored.run();
    }

    private static Run enclosing(ExtensionContext context) {
        ExtensionContext parent = context.getParent().orElse(null);
        if (parent == null) {
            return null;
        }
        Run run = opened(parent);
        return run != null ? run : enclosing(parent);
    }

    private static void close(ExtensionContext context) {
        Run run = opened(context);
        if (run != null) {
            run.close();
        }
    }
}
