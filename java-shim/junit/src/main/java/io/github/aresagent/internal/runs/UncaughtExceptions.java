package io.github.aresagent.internal.runs;

import io.github.aresagent.internal.agent.Language;
import io.github.aresagent.internal.failures.Summary;
import io.github.aresagent.internal.programs.Program;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;

/** The first exception that has ended a thread of the submission's, for each run that fails on those. */
final class UncaughtExceptions {
    private static final Map<Integer, AtomicReference<Summary>> FIRST = new ConcurrentHashMap<>();

    private UncaughtExceptions() {
    }

    static void watch(int run) {
        Program.prepare();
        FIRST.put(run, new AtomicReference<>());
    }

    static void forget(int run) {
        FIRST.remove(run);
    }

    /** The failure's message, or null. A run has only one. */
    static String take(int run) {
        AtomicReference<Summary> first = FIRST.get(run);
        if (first == null || first.get() == null) {
            return null;
        }
        forget(run);
        return first.get().after(Language.choose("A thread that your code started ended with",
                "Ein Thread, den dein Code gestartet hat, endete mit"));
    }

    /** The calling thread is about to give an exception to its handler. */
    static void listen(int run) {
        AtomicReference<Summary> first = FIRST.get(run);
        if (first != null) {
            Thread thread = Thread.currentThread();
            thread.setUncaughtExceptionHandler(new Listener(first, thread.getUncaughtExceptionHandler()));
        }
    }

    /** The exception's methods may be supervised code, so they run here, on the thread that threw it. */
    private record Listener(AtomicReference<Summary> first, Thread.UncaughtExceptionHandler next)
            implements Thread.UncaughtExceptionHandler {
        @Override
        public void uncaughtException(Thread thread, Throwable thrown) {
            try {
                if (!isOurDoing(thrown)) {
                    Summary summary = Summary.of(thrown);
                    first.compareAndSet(null, new Summary(summary.type(), summary.message(), summary.frames().clone()));
                }
            } catch (Throwable unreadable) {
                first.compareAndSet(null, new Summary(thrown.getClass().getName(), "", new StackTraceElement[0]));
            }
            next.uncaughtException(thread, thrown);
        }
    }

    /** A denial fails the test by itself, unless the test expects it. */
    private static boolean isOurDoing(Throwable thrown) {
        for (Throwable cause : Summary.withCauses(thrown)) {
            String message = String.valueOf(cause.getMessage());
            if (message.startsWith("ares ended ") || message.startsWith("ares is ending ")
                    || (cause instanceof SecurityException && message.startsWith("Ares "))) {
                return true;
            }
        }
        return Program.isCurrentOver();
    }
}
