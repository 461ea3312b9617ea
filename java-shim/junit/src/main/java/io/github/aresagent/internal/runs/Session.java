package io.github.aresagent.internal.runs;

import io.github.aresagent.internal.agent.Agent;
import io.github.aresagent.internal.agent.Host;
import io.github.aresagent.internal.jvm.LimitedStream;
import io.github.aresagent.internal.programs.ReadlnInput;

/** Gets the JVM ready for a series of tests. */
public final class Session {
    private static final String NOTICE = """
            ================================================================================
            ares: THESE TESTS RUN UNGUARDED, because the agent needs Linux.
            No policy is enforced, and tests that expect a denial are skipped.
            Code that passes here can still be denied when it is graded.
            Run only code that you trust.
            ================================================================================""";

    private Session() {
    }

    /** Once the runner has set its own streams. */
    public static void begin() {
        if (Host.IS_UNGUARDED) {
            System.err.println(NOTICE);
        }
        if (Agent.problem() == null) {
            LimitedStream.install();
            ReadlnInput.install();
        }
    }

    public static void end() {
        LimitedStream.uninstall();
    }
}
