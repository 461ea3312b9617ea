package io.github.aresagent.internal.programs;

import io.github.aresagent.internal.agent.Agent;
import io.github.aresagent.internal.agent.Denied;
import io.github.aresagent.internal.agent.Ended;
import io.github.aresagent.internal.agent.Host;
import io.github.aresagent.internal.agent.Language;
import io.github.aresagent.internal.agent.Submission;
import io.github.aresagent.internal.failures.Expectation;
import io.github.aresagent.internal.jvm.UnguardedThreads;
import java.lang.StackWalker.Option;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;

/** One run of a {@code main}, as near to a JVM of its own as it can be: its own classes, threads and streams. */
public final class Program {
    private static final StackWalker WALKER =
            StackWalker.getInstance(Set.of(Option.RETAIN_CLASS_REFERENCE, Option.SHOW_HIDDEN_FRAMES));
    private static final long PERIOD_MILLIS = 2;

    final Terminal terminal;
    private final ThreadGroup group = new ThreadGroup("main");
    private final AtomicReference<End> end = new AtomicReference<>();
    private final CountDownLatch hasEnded = new CountDownLatch(1);

    /** The thread that ended the program, with a status or by what it threw. */
    private record End(Thread thread, int status, Throwable thrown) {
    }

    /** What a program has written, and its status. */
    public record Result(String output, String errorOutput, int exitStatus) {
    }

    private Program(String input) {
        terminal = new Terminal(input);
    }

    /** The program whose code or thread is calling, or null. */
    static Program current() {
        ClassLoader loader = WALKER.walk(frames -> frames.map(frame -> frame.getDeclaringClass().getClassLoader())
                .filter(ProgramLoader.class::isInstance).findFirst().orElse(null));
        loader = loader != null ? loader : Thread.currentThread().getContextClassLoader();
        return loader instanceof ProgramLoader own ? own.program : null;
    }

    /** A class whose initialiser meets a full stack or heap is broken for good, so these get theirs now. */
    public static void prepare() {
        current();
        UnguardedThreads.check();
    }

    /** The program calls the method {@code exit} of the last class in place of {@code System.exit}. */
    public static Result run(Class<?> type, String input, String[] arguments, Class<?> exit) throws Throwable {
        prepare();
        Program program = new Program(Objects.requireNonNull(input, "the input is null; use \"\" for none"));
        String[] ownArguments = List.of(arguments).toArray(new String[0]);
        ProgramLoader loader = new ProgramLoader(program, type, exit);
        Class<?> copy = loader.loadClass(type.getName());
        if (Submission.has(type) && !Submission.has(copy)) {
            throw new IllegalStateException("ares: a new copy of " + type.getName() + " would not be supervised");
        }
        MainMethod method = new MainMethod(copy);
        Thread main = new Thread(program.group, () -> program.call(method, ownArguments), "main");
        main.setDaemon(false);
        main.setContextClassLoader(loader);
        program.runToEnd(main, loader);
        return program.result();
    }

    /** The agent stops the exits that {@link ExitCalls} does not reach. */
    private void call(MainMethod method, String[] arguments) {
        try {
            if (Host.IS_UNGUARDED) {
                method.call(arguments);
            } else {
                Denied exit = Expectation.of(() -> {
                    method.call(arguments);
                    return null;
                }, true);
                if (exit != null) {
                    exit.exitStatus().ifPresent(status -> end(status, null));
                }
            }
        } catch (Throwable thrown) {
            end(0, thrown);
        }
    }

    /** Ends the calling program, or else only throws. */
    public static void exitCurrent(int status) {
        Program program = current();
        if (program != null) {
            program.exit(status);
        }
        throw new Ended();
    }

    /** No {@code catch} or {@code finally} block of the program's gets to run. Without the agent, it waits for that. */
    private void exit(int status) {
        end(status, null);
        if (!Host.IS_UNGUARDED) {
            Agent.exit(new Ended());
            return;
        }
        try {
            Thread.sleep(Long.MAX_VALUE);
        } catch (InterruptedException isBeingEnded) {
            // The caller throws.
        }
    }

    /** Whether the calling code or thread is that of a program which has ended. */
    public static boolean isCurrentOver() {
        Program program = current();
        return program != null && program.end.get() != null;
    }

    private void end(int status, Throwable thrown) {
        end.compareAndSet(null, new End(Thread.currentThread(), status, thrown));
        terminal.switchOff();
        hasEnded.countDown();
    }

    private void runToEnd(Thread main, ProgramLoader loader) throws InterruptedException {
        ProgramStreams.enter();
        try {
            main.start();
            while (end.get() == null && (main.isAlive() || threads().stream().anyMatch(it -> !it.isDaemon()))) {
                hasEnded.await(PERIOD_MILLIS, TimeUnit.MILLISECONDS);
            }
            end(0, null);
            // If the test's time is up instead, the agent ends them with the test.
            if (!Host.IS_UNGUARDED) {
                endThreads(main);
            }
        } finally {
            end(0, null);
            if (Host.IS_UNGUARDED) {
                threads().stream().filter(it -> it.getContextClassLoader() == loader).forEach(UnguardedThreads::end);
            }
            ProgramStreams.leave();
        }
    }

    private List<Thread> threads() {
        Thread[] threads = new Thread[group.activeCount() + 16];
        return new ArrayList<>(Arrays.asList(threads).subList(0, group.enumerate(threads)));
    }

    /** The one that has called {@code exit} comes first, since the others may be waiting for its locks. */
    private void endThreads(Thread main) {
        Set<Thread> threads = new LinkedHashSet<>(List.of(end.get().thread(), main));
        threads.addAll(threads());
        threads.remove(Thread.currentThread());
        for (Thread thread : threads) {
            if (thread.isAlive()) {
                Agent.recall(thread, new Ended());
            }
        }
        // The JDK's shared threads may have joined the group.
        for (Thread thread : threads()) {
            if (Agent.isLeftover(thread)) {
                Agent.end(thread, new Ended());
            }
        }
    }

    private Result result() throws Throwable {
        if (end.get().thrown() != null) {
            throw end.get().thrown();
        }
        if (terminal.hasOverflowed()) {
            throw new AssertionError(String.format(Language.choose(
                    "The program printed more than %d MB. Look for a loop that prints too often.",
                    "Das Programm hat mehr als %d MB ausgegeben. Suche eine Schleife, die zu oft ausgibt."),
                    Terminal.MOST_MEGABYTES));
        }
        return terminal.result(end.get().status());
    }
}
