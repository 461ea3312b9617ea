package io.github.aresagent.internal.runs;

import io.github.aresagent.internal.failures.AresFailure;
import io.github.aresagent.internal.failures.Exceptions;
import io.github.aresagent.internal.failures.Explanation;
import io.github.aresagent.internal.failures.Step;
import io.github.aresagent.internal.failures.Step.Outcome;
import io.github.aresagent.internal.terms.Terms;
import java.util.List;

/** A run on macOS or Windows. It has a time limit, and no policy. */
record UnguardedRun(Terms terms) implements Run {
    @Override
    public <T> T step(Step<T> step, Terms limits) throws Throwable {
        return new UnguardedRun(limits).stepAndClose(step, List.of());
    }

    @Override
    public <T> T stepAndClose(Step<T> step, List<ThreadLocal<?>> carried) throws Throwable {
        Step<T> reportable = () -> Exceptions.reportable(step, false);
        Outcome<T> outcome =
                terms.hasLimit() ? Worker.runUnguarded(reportable, terms, carried) : Outcome.of(reportable);
        if (outcome.thrown() instanceof OutOfMemoryError exhausted) {
            throw terms.forReport(AresFailure.outOfMemory(exhausted));
        }
        if (outcome.thrown() != null) {
            throw terms.forReport(Explanation.of(outcome.thrown()));
        }
        return outcome.value();
    }

    @Override
    public void close() {
    }
}
