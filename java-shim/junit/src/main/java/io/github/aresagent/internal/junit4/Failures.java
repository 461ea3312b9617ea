package io.github.aresagent.internal.junit4;

import io.github.aresagent.internal.agent.Submission;
import io.github.aresagent.internal.failures.AresFailure;
import io.github.aresagent.internal.failures.Exceptions;
import io.github.aresagent.internal.failures.Explanation;
import io.github.aresagent.internal.failures.Step;
import io.github.aresagent.internal.jvm.Heap;
import java.util.ArrayList;
import java.util.List;
import org.junit.runner.notification.StoppedByUserException;
import org.junit.runners.model.MultipleFailureException;

/** Takes the force out of the exceptions that mean something to JUnit 4, since a submission can throw them too. */
final class Failures {
    private static final int MOST_FAILURES = 100;

    private Failures() {
    }

    static <T> Step<T> tamed(Step<T> step) {
        return () -> {
            try {
                return step.run();
            } catch (OutOfMemoryError exhausted) {
                throw exhausted;
            } catch (Throwable thrown) {
                Heap.useReserveIfFull();
                throw tamed(thrown);
            }
        };
    }

    private static Throwable tamed(Throwable thrown) {
        boolean isSeveral = thrown instanceof MultipleFailureException;
        if (thrown instanceof StoppedByUserException || (isSeveral && Submission.has(thrown.getClass()))) {
            return new AssertionError(null, thrown);
        }
        if (!isSeveral) {
            // A test that expects another exception wraps the one that it gets.
            return thrown.getClass() == Exception.class && thrown.getCause() instanceof OutOfMemoryError exhausted
                    ? exhausted : thrown;
        }
        // JUnit reports each of these, so the test would pass if there were none.
        List<Throwable> failures = new ArrayList<>();
        for (Throwable each : ((MultipleFailureException) thrown).getFailures()) {
            Throwable failure = tamed(each);
            if (failure instanceof OutOfMemoryError) {
                return failure;
            }
            if (failures.size() < MOST_FAILURES) {
                Throwable safe = Explanation.of(Exceptions.reportable(failure, false));
                failures.add(safe instanceof AresFailure own ? own.forReport() : safe);
            }
        }
        return failures.isEmpty() ? new AssertionError(null, thrown) : new MultipleFailureException(failures);
    }
}
