package io.github.aresagent.internal.failures;

import io.github.aresagent.internal.agent.Agent;
import io.github.aresagent.internal.agent.Language;
import java.util.Arrays;

/** Our reason to fail a test. Its message stands alone, since that is all that a student may get to see. */
public final class AresFailure extends AssertionError {
    private static final long serialVersionUID = 1;
    private static final int MOST_PLACES = 8;

    public AresFailure(String message, Throwable cause) {
        super(message, cause);
    }

    /** Gradle puts the class's name before the message, and Artemis takes only well-known ones off again. */
    public AssertionError forReport() {
        return new AssertionError(getMessage(), getCause());
    }

    /** What can be said of it after a denial. Artemis would replace a whole message that says "timed out after". */
    String asAfterthought() {
        return getMessage().replace("execution timed out after", "execution then ran past its limit of");
    }

    /** Artemis adds its advice on endless loops to a first line with a colon and then "timed out after". */
    public static AresFailure timedOut(long millis, String place) {
        String where = place == null ? "" : " (" + place + ")";
        return new AresFailure("Ares Time Limit: execution timed out after " + duration(millis) + "." + where, null);
    }

    /** For a thread whose time is up, and that has not been ended yet. */
    public static AresFailure timedOutOrDeadlocked(Thread thread, long millis, String place) {
        String[] places = Agent.deadlock(thread);
        if (places.length == 0) {
            return timedOut(millis, place);
        }
        String where = String.join(", ", Arrays.copyOf(places, Math.min(places.length, MOST_PLACES)));
        String message = Language.choose(
                "Ares Time Limit: execution was in a deadlock after %s. (%s) Threads wait there for ever. Always take"
                        + " locks in the same order, and release them before you wait or return.",
                "Ares Time Limit: Die Ausführung steckte nach %s in einem Deadlock. (%s) Dort warten Threads für immer."
                        + " Nimm Locks stets in derselben Reihenfolge, und gib sie vor dem Warten oder return frei.");
        return new AresFailure(String.format(message, duration(millis), where), null);
    }

    public static AresFailure outOfMemory(OutOfMemoryError exhausted) {
        String message = "Ares Memory Limit: execution ran out of memory." + Exceptions.placeOf(exhausted);
        return new AresFailure(withMemoryAdvice(message), exhausted);
    }

    /** For what the agent says of a test that has used too much memory or processor time. */
    public static AresFailure overBudget(String verdict) {
        if (verdict.startsWith("Ares Memory Limit")) {
            return new AresFailure(withMemoryAdvice(verdict), null);
        }
        return new AresFailure(verdict + Language.choose(" Look for an endless loop, or for work that is done again and again.",
                " Suche eine Endlosschleife oder Arbeit, die immer wieder getan wird."), null);
    }

    private static String withMemoryAdvice(String message) {
        return message + Language.choose(" Look for a collection that keeps growing, or an array that is too large.",
                " Suche eine Collection, die immer weiter wächst, oder ein zu großes Array.");
    }

    private static String duration(long millis) {
        return millis % 1000 == 0 ? millis / 1000 + " s" : millis + " ms";
    }
}
