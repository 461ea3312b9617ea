package io.github.aresagent.internal.failures;

import io.github.aresagent.internal.agent.Language;
import io.github.aresagent.internal.agent.Submission;
import java.util.ArrayList;
import java.util.List;

/**
 * What a student is told about an exception.
 *
 * @param type the name of its class
 * @param message empty if it has none
 */
public record Summary(String type, String message, StackTraceElement[] frames) {
    private static final int MOST_CAUSES = 16;
    private static final int MOST_CHARACTERS = 1000;

    /** One with no message stands for its cause, as those of reflection and of initialisers do. */
    public static Summary of(Throwable thrown) {
        Throwable telling = thrown;
        for (Throwable cause : withCauses(thrown)) {
            telling = hasMessage(telling) ? telling : cause;
        }
        return new Summary(Exceptions.typeOf(telling), hasMessage(telling) ? oneLine(telling.getMessage()) : "",
                telling.getStackTrace());
    }

    static boolean hasMessage(Throwable thrown) {
        String message = thrown.getMessage();
        return message != null && !message.isBlank();
    }

    public static List<Throwable> withCauses(Throwable thrown) {
        List<Throwable> chain = new ArrayList<>();
        for (Throwable next = thrown; next != null && chain.size() < MOST_CAUSES; next = next.getCause()) {
            chain.add(next);
        }
        return chain;
    }

    public static String oneLine(String text) {
        StringBuilder line = new StringBuilder();
        text.codePoints().limit(MOST_CHARACTERS).forEach(point -> line.appendCodePoint(
                Character.isISOControl(point) || Character.isWhitespace(point) ? ' ' : point));
        return line.length() < text.length() ? line + "..." : line.toString();
    }

    /** Goes on after a sentence's start, since Artemis would take a class's name off the front of a message. */
    public String after(String start) {
        String place = Submission.placeIn(frames);
        return start + " " + type + (message.isEmpty() ? "." : " \"" + message + "\".")
                + (place == null ? " " : " (" + place + ") ") + advice(place != null);
    }

    private String advice(boolean hasPlace) {
        return switch (type) {
            case "java.lang.StackOverflowError" -> Language.choose(
                    "Check that your recursion reaches its base case.",
                    "Prüfe, ob deine Rekursion ihren Basisfall erreicht.");
            case "java.util.NoSuchElementException" -> Language.choose(
                    "Check that there is a next element or input before you take it.",
                    "Prüfe vor dem Lesen, ob es noch ein Element oder eine Eingabe gibt.");
            case "java.util.InputMismatchException" -> Language.choose(
                    "Check the input's type before you read it, as with hasNextInt.",
                    "Prüfe vor dem Lesen den Typ der Eingabe, etwa mit hasNextInt.");
            case "java.util.ConcurrentModificationException" -> Language.choose(
                    "Do not change a collection while you loop over it.",
                    "Ändere eine Collection nicht, während du über sie iterierst.");
            case "java.util.EmptyStackException" -> Language.choose(
                    "Check that the stack is not empty before you take from it.",
                    "Prüfe vor dem Entnehmen, ob der Stack leer ist.");
            case "java.lang.NullPointerException" -> Language.choose(
                    "Look for a value that is null.",
                    "Suche einen Wert, der null ist.");
            case "java.lang.UnsupportedOperationException" -> Language.choose(
                    "Implement the method, or use a collection that can be changed.",
                    "Implementiere die Methode, oder nutze eine veränderbare Collection.");
            default -> hasPlace
                    ? Language.choose("Find out what leads to it at that line.",
                            "Finde heraus, was in dieser Zeile dazu führt.")
                    : Language.choose("Check what your code returns to the test.",
                            "Prüfe, was dein Code dem Test zurückgibt.");
        };
    }
}
