package io.github.aresagent;

import io.github.aresagent.internal.agent.Agent;
import io.github.aresagent.internal.agent.Denied;
import io.github.aresagent.internal.agent.Host;
import io.github.aresagent.internal.agent.Language;
import io.github.aresagent.internal.failures.Aborts;
import io.github.aresagent.internal.failures.Expectation;
import io.github.aresagent.internal.programs.Program;
import java.util.OptionalInt;

/** For tests that run a console program, look for forbidden APIs, or expect what would otherwise fail them. */
public final class Ares {
    private Ares() {
    }

    /** Code that may throw anything. */
    @FunctionalInterface
    public interface Code {
        /**
         * Runs the code.
         *
         * @throws Throwable whatever the code throws
         */
        void run() throws Throwable;
    }

    /**
     * Asserts that the agent denies something while {@code code} runs, on any of the test's threads, whether or not
     * the exception is caught. Those denials do not fail the test, nor does what {@code code} throws after one.
     *
     * @param code calls the supervised code
     * @return the first denial
     */
    public static Denial assertDenied(Code code) {
        Denied denial = expect(code, false);
        if (denial == null) {
            throw new AssertionError("Expected the ares agent to deny something, but it denied nothing.");
        }
        return new Denial(denial.action(), denial.target(), denial.message(), denial.exitStatus());
    }

    /**
     * Asserts that the submission uses nothing that the {@code apis} of the test's policy deny, also in code that never
     * runs. The failure lists each use with its file and line.
     */
    public static void assertNoForbiddenApis() {
        requireAgent();
        String[] lines = Agent.forbiddenApis();
        if (lines.length > 0) {
            throw new AssertionError(Language.choose(
                    "Your code uses what this exercise forbids:",
                    "Dein Code verwendet, was diese Aufgabe verbietet:") + "\n" + String.join("\n", lines));
        }
    }

    /**
     * Runs a program that may end with {@code System.exit}, {@code Runtime.exit} or {@code Runtime.halt}. That call
     * ends the supervised code on its thread, past any {@code catch}, and does not fail the test. Other denials do.
     *
     * @param program calls the supervised code
     * @return the status of the first exit, or nothing if the program returned without one
     */
    public static OptionalInt exitStatusOf(Code program) {
        Denied exit = expect(program, true);
        return exit == null ? OptionalInt.empty() : exit.exitStatus();
    }

    /**
     * Runs a program as the {@code java} command would, under the test's policy and limits. Each call loads the
     * submission's classes anew, so static fields start afresh. What {@code main} throws is thrown here.
     *
     * @param mainClass has a {@code main} method, which from JDK 25 on need not be static
     * @param input all of the program's standard input
     * @param arguments for {@code main}
     * @return the program's output and exit status
     */
    public static ProgramResult runMain(Class<?> mainClass, String input, String... arguments) {
        Agent.requireUnlessUnguarded();
        try {
            Program.Result result = Program.run(mainClass, input, arguments, ProgramExit.class);
            return new ProgramResult(result.output(), result.errorOutput(), result.exitStatus());
        } catch (Throwable thrown) {
            throw Ares.<RuntimeException>unchecked(thrown);
        }
    }

    /**
     * Does as {@link #runMain(Class, String, String...)}, for a class that the test cannot name: that of a compact
     * source file, or one that the submission may lack.
     *
     * @param mainClass a binary name, such as {@code org.example.Main}
     * @param input all of the program's standard input
     * @param arguments for {@code main}
     * @return the program's output and exit status
     */
    public static ProgramResult runMain(String mainClass, String input, String... arguments) {
        Agent.requireUnlessUnguarded();
        Class<?> type;
        try {
            type = Class.forName(mainClass, false, Thread.currentThread().getContextClassLoader());
        } catch (ClassNotFoundException absent) {
            throw new AssertionError(String.format(Language.choose(
                    "There is no class %s. Check its name and its package.",
                    "Es gibt keine Klasse %s. Prüfe ihren Namen und ihr Paket."), mainClass), absent);
        }
        return runMain(type, input, arguments);
    }

    private static Denied expect(Code code, boolean onlyExit) {
        requireAgent();
        try {
            return Expectation.of(() -> {
                code.run();
                return null;
            }, onlyExit);
        } catch (Throwable thrown) {
            throw Ares.<RuntimeException>unchecked(thrown);
        }
    }

    /** Where there can be none, the test is skipped. */
    private static void requireAgent() {
        if (Host.IS_UNGUARDED) {
            throw Aborts.forCallingTest("This test needs the ares agent, which runs on Linux only.");
        }
        Agent.requireUnlessUnguarded();
    }

    @SuppressWarnings("unchecked")
    private static <T extends Throwable> T unchecked(Throwable thrown) throws T {
        throw (T) thrown;
    }
}
