package io.github.aresagent;

import io.github.aresagent.Step.Outcome;
import java.util.List;
import org.opentest4j.TestAbortedException;

/** A run on macOS or Windows. It has a time limit, and no policy. */
record UnguardedRun(Terms terms) implements Run {
    private static final String NOTICE = """
            ================================================================================
            ares: THESE TESTS RUN UNGUARDED, because the agent needs Linux.
            No policy is enforced, and tests that expect a denial are skipped.
            Code that passes here can still be denied when it is graded.
            Run only code that you trust.
            ================================================================================""";

    static void announce() {
        System.err.println(NOTICE);
    }

    /** What skips a test that needs the agent. */
    static RuntimeException skipping() {
        return new TestAbortedException("This test needs the ares agent, which runs on Linux only.");
    }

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
