package io.github.aresagent.internal.failures;

import io.github.aresagent.internal.agent.Agent;
import io.github.aresagent.internal.agent.Host;
import io.github.aresagent.internal.agent.Submission;
import io.github.aresagent.internal.jvm.Heap;
import java.io.PrintWriter;
import java.io.Writer;
import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;

/**
 * Makes what a step throws safe to report. JUnit and the build tool print and serialise it outside the test, where a
 * method that fails, never returns or returns too much would take the other results with it.
 */
public final class Exceptions {
    private static final int MOST_MESSAGE_CHARACTERS = 10_000;
    /** So that a message which has been cut is not cut again. */
    private static final int ROOM_FOR_NOTE = 50;
    private static final int MOST_TRACE_CHARACTERS = 300_000;
    private static final int MOST_THROWABLES = 100;
    private static final int EXCERPT_THROWABLES = 8;
    private static final int EXCERPT_FRAMES = 128;
    private static final int EXCERPT_FRAME_CHARACTERS = 500;

    private Exceptions() {
    }

    /** Runs a step. The methods of what it throws run here, within the test and its time limit. */
    public static <T> T reportable(Step<T> step, boolean isSupervised) throws Throwable {
        try {
            return step.run();
        } catch (OutOfMemoryError exhausted) {
            Heap.useReserve();
            throw exhausted.getClass() == OutOfMemoryError.class && !hasLongMessage(exhausted) ? exhausted
                    : new OutOfMemoryError();
        } catch (Throwable thrown) {
            Heap.useReserveIfFull();
            throw reportable(thrown, isSupervised);
        } finally {
            Heap.useReserveIfFull();
        }
    }

    /** The same throwable if it is harmless, or else one that says the same within the limits. */
    public static Throwable reportable(Throwable thrown, boolean isSupervised) {
        try {
            boolean isAbort = Aborts.isOne(thrown);
            if (isAbort && !isSupervised && !Host.IS_UNGUARDED && !Agent.hasBacktrace(thrown)) {
                return new AresFailure("Ares Security Error (Reason: Student-Code; Stage: Execution): "
                        + thrown.getClass().getName() + " was thrown to skip the test, but not by the test.", null);
            }
            if (isHarmless(thrown)) {
                return thrown;
            }
            String message = cut(thrown.getMessage());
            return isAbort ? Aborts.like(thrown, message)
                    : new AssertionError(message, excerpt(thrown, EXCERPT_THROWABLES));
        } catch (Throwable unreadable) {
            return new AresFailure(thrown.getClass().getName() + " was thrown, and its message cannot be read.", null);
        }
    }

    private static boolean isHarmless(Throwable thrown) {
        Set<Throwable> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        Deque<Throwable> pending = new ArrayDeque<>(List.of(thrown));
        while (!pending.isEmpty()) {
            Throwable next = pending.pop();
            if (seen.size() == MOST_THROWABLES || hasSupervisedMembers(next.getClass()) || hasLongMessage(next)) {
                return false;
            }
            if (seen.add(next)) {
                pending.addAll(related(next));
            }
        }
        Counter printed = new Counter();
        thrown.printStackTrace(new PrintWriter(printed));
        return printed.characters <= MOST_TRACE_CHARACTERS;
    }

    /** With a method or a field of its own, it could answer differently when the reporter asks. */
    private static boolean hasSupervisedMembers(Class<?> type) {
        return type.getClassLoader() != null && Submission.has(type) && (type.getDeclaredMethods().length > 0
                || Arrays.stream(type.getDeclaredFields()).anyMatch(field -> !Modifier.isStatic(field.getModifiers()))
                || hasSupervisedMembers(type.getSuperclass()));
    }

    private static boolean hasLongMessage(Throwable thrown) {
        String message = thrown.getMessage();
        return message != null && message.length() > MOST_MESSAGE_CHARACTERS + ROOM_FOR_NOTE;
    }

    /** Its cause, if it has one, and then those that it suppressed. */
    private static List<Throwable> related(Throwable thrown) {
        List<Throwable> related = new ArrayList<>(List.of(thrown.getSuppressed()));
        Throwable cause = thrown.getCause();
        if (cause != null) {
            related.add(0, cause);
        }
        return related;
    }

    private static Excerpt excerpt(Throwable thrown, int room) {
        Throwable cause = room > 1 ? thrown.getCause() : null;
        Excerpt excerpt = new Excerpt(typeOf(thrown), cut(thrown.getMessage()), cut(thrown.toString()),
                cause == null ? null : excerpt(cause, room - 1));
        excerpt.setStackTrace(Arrays.stream(thrown.getStackTrace()).limit(EXCERPT_FRAMES)
                .filter(frame -> frame.toString().length() <= EXCERPT_FRAME_CHARACTERS)
                .toArray(StackTraceElement[]::new));
        if (room == EXCERPT_THROWABLES) {
            Arrays.stream(thrown.getSuppressed()).limit(room).forEach(it -> excerpt.addSuppressed(excerpt(it, 1)));
        }
        return excerpt;
    }

    private static String cut(String text) {
        if (text == null || text.length() <= MOST_MESSAGE_CHARACTERS + ROOM_FOR_NOTE) {
            return text;
        }
        int end = MOST_MESSAGE_CHARACTERS - (Character.isLowSurrogate(text.charAt(MOST_MESSAGE_CHARACTERS)) ? 1 : 0);
        return text.substring(0, end) + " [ares cut " + (text.length() - end) + " more characters]";
    }

    /** The name of its class, or of the class that it stands in for. */
    static String typeOf(Throwable thrown) {
        return thrown instanceof Excerpt excerpt ? excerpt.type : thrown.getClass().getName();
    }

    /** The innermost line of supervised code, as the end of a message. */
    static String placeOf(Throwable thrown) {
        String place = Submission.placeIn(thrown.getStackTrace());
        return place == null ? "" : " (" + place + ")";
    }

    /** Stands in for a throwable, and prints as that one did. */
    private static final class Excerpt extends Throwable {
        private static final long serialVersionUID = 1;

        private final String type;
        private final String heading;

        Excerpt(String type, String message, String heading, Throwable cause) {
            super(message, cause);
            this.type = type;
            this.heading = heading;
        }

        @Override
        public String toString() {
            return heading;
        }
    }

    private static final class Counter extends Writer {
        long characters;

        @Override
        public void write(char[] text, int offset, int length) {
            characters += length;
        }

        @Override
        public void flush() {
        }

        @Override
        public void close() {
        }
    }
}
