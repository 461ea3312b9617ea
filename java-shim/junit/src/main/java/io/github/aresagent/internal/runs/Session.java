package io.github.aresagent.internal.runs;

import io.github.aresagent.internal.agent.Agent;
import io.github.aresagent.internal.agent.Host;
import io.github.aresagent.internal.jvm.LimitedStream;
import io.github.aresagent.internal.programs.ReadlnInput;
import java.io.ByteArrayInputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintStream;

/** Gets the JVM ready for a series of tests. */
public final class Session {
    private static final String NOTICE = """
            ================================================================================
            ares: THESE TESTS RUN UNGUARDED, because the agent needs Linux.
            No policy is enforced, and tests that expect a denial are skipped.
            Code that passes here can still be denied when it is graded.
            Run only code that you trust.
            ================================================================================""";

    /** How many are going on, beside or within each other. */
    private static int count;
    private static boolean isSurefireShielded;

    private Session() {
    }

    /** Once the runner has set its own streams. */
    public static synchronized void begin() {
        if (count++ == 0 && Host.IS_UNGUARDED) {
            System.err.println(NOTICE);
        }
        shieldSurefire();
        if (Agent.problem() == null) {
            LimitedStream.install();
            ReadlnInput.install();
        }
        if (Agent.problem() == null && !Host.IS_UNGUARDED) {
            // A full heap would not let it load and link what it needs to make room.
            Work.betweenSteps(new AssertionError());
        }
    }

    public static synchronized void end() {
        if (--count == 0) {
            LimitedStream.uninstall();
            MainThread.noteEndOfTests();
        }
    }

    /** Surefire takes its commands from standard input. A program that waits there for a user would swallow them. */
    public static synchronized void shieldSurefire() {
        if (!isSurefireShielded && System.getProperty("sun.java.command", "").contains("surefire")) {
            // Closing this one changes nothing for the next test.
            System.setIn(new ByteArrayInputStream(new byte[0]));
        }
        isSurefireShielded = true;
    }

    /** Ends the JVM, where a test would otherwise pass unwatched. A build tool may lose what {@code System.err} gets. */
    public static void giveUp(String reason) {
        new PrintStream(new FileOutputStream(FileDescriptor.err), true).println("ares: " + reason);
        Runtime.getRuntime().halt(1);
    }
}
