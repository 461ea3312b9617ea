package io.github.aresagent.internal.failures;

import io.github.aresagent.internal.agent.Agent;
import io.github.aresagent.internal.agent.Denied;
import io.github.aresagent.internal.failures.Step.Outcome;

/** Runs code that is expected to be denied something. */
public final class Expectation {
    private Expectation() {
    }

    /** Takes the denials or only the exits off the test, and returns the first. With none, it throws as the code did. */
    public static Denied of(Step<?> code, boolean onlyExit) throws Throwable {
        long mark = Agent.expect(onlyExit);
        Throwable thrown = Outcome.of(code).thrown();
        Denied denial = Denied.of(Agent.claim(mark, onlyExit));
        if (denial == null && thrown != null) {
            throw thrown;
        }
        return denial;
    }
}
