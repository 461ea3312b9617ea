package io.github.aresagent.internal.failures;

import io.github.aresagent.internal.agent.Language;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The JVM tries a static initialiser only once. A later test that needs the class gets the denial that broke it. */
public final class DeniedInitialisers {
    private static final String BROKEN = "Could not initialize class ";
    private static final String DENIED = "java.lang.SecurityException: ";
    /** Advice may follow it. */
    private static final Pattern SENTENCE_END = Pattern.compile("blocked by Ares\\.|von Ares blockiert\\.");
    private static final String THREAD = " [in thread ";

    /** The denials' messages, by the names of the classes. */
    private static final Map<String, String> DENIALS = new ConcurrentHashMap<>();

    private DeniedInitialisers() {
    }

    /** Has this class initialised while the heap has room. */
    public static void prepare() {
    }

    /** Looks at what a step has thrown after a denial. */
    public static void note(String denial, Throwable thrown) {
        for (Throwable cause : Summary.withCauses(thrown)) {
            if (brokenClass(cause) != null) {
                return;
            }
            for (StackTraceElement frame : cause.getStackTrace()) {
                if (frame.getMethodName().equals("<clinit>")) {
                    DENIALS.putIfAbsent(frame.getClassName(), denial);
                }
            }
        }
    }

    /** The denial for which a class could not be initialised, if that is why this was thrown. Or null. */
    static String denialBehind(Throwable thrown) {
        for (Throwable cause : Summary.withCauses(thrown)) {
            String name = brokenClass(cause);
            String denial = name == null ? null : DENIALS.getOrDefault(name, recordedByJvm(cause.getCause()));
            if (denial != null) {
                return denial;
            }
        }
        return null;
    }

    private static String brokenClass(Throwable thrown) {
        String message = String.valueOf(thrown.getMessage());
        int start = message.indexOf(BROKEN);
        return start < 0 ? null : message.substring(start + BROKEN.length()).split(" ", 2)[0];
    }

    /** For a first test that has caught the error, or is still running. */
    private static String recordedByJvm(Throwable first) {
        String text = first == null ? "" : String.valueOf(first.getMessage());
        int start = text.indexOf(DENIED + "Ares ");
        int end = text.lastIndexOf(THREAD);
        if (start < 0 || end < start) {
            return null;
        }
        String message = Summary.oneLine(text.substring(start + DENIED.length(), end));
        Matcher sentence = SENTENCE_END.matcher(message);
        int advice = sentence.find() ? sentence.end() : message.length();
        return String.format(Language.choose(
                "Your code tried to do something while its class was loaded%s. That is not allowed here.",
                "Dein Code hat beim Laden seiner Klasse etwas versucht%s. Das ist hier nicht erlaubt."),
                Exceptions.placeOf(first)) + message.substring(advice) + " " + message.substring(0, advice);
    }
}
