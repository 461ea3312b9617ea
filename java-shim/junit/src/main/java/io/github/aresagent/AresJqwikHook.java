package io.github.aresagent;

import io.github.aresagent.internal.failures.Exceptions;
import io.github.aresagent.internal.failures.Explanation;
import io.github.aresagent.internal.failures.Step;
import io.github.aresagent.internal.runs.Run;
import io.github.aresagent.internal.terms.Terms;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import net.jqwik.api.lifecycle.AroundContainerHook;
import net.jqwik.api.lifecycle.AroundPropertyHook;
import net.jqwik.api.lifecycle.ContainerLifecycleContext;
import net.jqwik.api.lifecycle.PropagationMode;
import net.jqwik.api.lifecycle.PropertyExecutionResult;
import net.jqwik.api.lifecycle.PropertyExecutor;
import net.jqwik.api.lifecycle.PropertyLifecycleContext;

/** Gives each of jqwik's classes and properties a run. A property is one step, with all its tries and shrinking. */
public final class AresJqwikHook implements AroundContainerHook, AroundPropertyHook {
    /** Hooks of lower proximity run further out. jqwik's own go down to -100. */
    private static final int OUTERMOST = -1000;
    /** Where jqwik keeps what a property needs in thread-locals. It has no API to hand them to another thread. */
    private static final List<String> CONTEXT_HOLDERS = List.of("net.jqwik.engine.SourceOfRandomness",
            "net.jqwik.engine.execution.lifecycle.CurrentTestDescriptor",
            "net.jqwik.engine.execution.lifecycle.CurrentDomainContext");

    private final Map<Class<?>, Run> containers = new IdentityHashMap<>();

    /** For jqwik's service loader. */
    public AresJqwikHook() {
    }

    @Override
    public PropagationMode propagateTo() {
        return PropagationMode.ALL_DESCENDANTS;
    }

    @Override
    public int proximity() {
        return OUTERMOST;
    }

    @Override
    public int aroundPropertyProximity() {
        return OUTERMOST;
    }

    @Override
    public void beforeContainer(ContainerLifecycleContext context) {
        context.optionalContainerClass().ifPresent(type -> {
            Terms terms = Terms.of(List.of(type));
            if (terms.problem() == null) {
                containers.put(type, Run.container(containers.get(type.getEnclosingClass()), terms));
            }
        });
    }

    @Override
    public void afterContainer(ContainerLifecycleContext context) {
        context.optionalContainerClass().map(containers::remove).ifPresent(Run::close);
    }

    @Override
    public PropertyExecutionResult aroundProperty(PropertyLifecycleContext context, PropertyExecutor property)
            throws Throwable {
        Terms terms = Terms.of(List.<AnnotatedElement>of(context.targetMethod(), context.containerClass()));
        List<ThreadLocal<?>> carried = terms.hasLimit() ? threadLocals() : List.of();
        Step<PropertyExecutionResult> step = () -> reportable(property.execute(), terms);
        return Run.test(containers.get(context.containerClass()), terms).stepAndClose(step, carried);
    }

    /** jqwik returns what a property threw. */
    private static PropertyExecutionResult reportable(PropertyExecutionResult result, Terms terms) {
        Throwable thrown = result.throwable().orElse(null);
        Throwable reportable =
                thrown == null ? null : Explanation.of(Exceptions.reportable(thrown, terms.isSupervised()));
        return reportable == thrown ? result : result.mapToFailed(terms.forReport(reportable));
    }

    private static List<ThreadLocal<?>> threadLocals() throws ReflectiveOperationException {
        List<ThreadLocal<?>> locals = new ArrayList<>();
        for (String holder : CONTEXT_HOLDERS) {
            for (Field field : Class.forName(holder).getDeclaredFields()) {
                if (field.getType() == ThreadLocal.class) {
                    field.setAccessible(true);
                    locals.add((ThreadLocal<?>) field.get(null));
                }
            }
        }
        return locals;
    }
}
