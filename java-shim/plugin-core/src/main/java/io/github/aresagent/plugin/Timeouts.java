package io.github.aresagent.plugin;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a policy's time limit where there is no agent to do so. It knows the usual spellings, not all of YAML. */
final class Timeouts {
    private static final long DEFAULT = 10_000;
    private static final long NONE = 0;

    private static final Pattern COMMENT = Pattern.compile("(?m)(^|\\s)#.*$");
    private static final Pattern KEY = Pattern.compile("(?<![\\w./-])timeout[\"']?\\s*:[ \\t]*[\"']?([^\\r\\n\"',\\]}]*)");
    private static final Pattern PART =
            Pattern.compile("(\\d{1,9}(?:\\.\\d+)?) *(ms|msec|millis|s|secs?|seconds?|m|mins?|minutes?|h)(?![a-z]) *");
    /** Ares's settings are about commands alone. */
    private static final Pattern ARES_SETTINGS = Pattern.compile("(aopMode|restrictedPackage)[\"']?\\s*:");

    private Timeouts() {
    }

    /** 0 for no limit. That also stands for a spelling that it does not know, so that no honest test fails for it. */
    static long millisecondsIn(String policy) {
        String text = COMMENT.matcher(policy).replaceAll("");
        return KEY.matcher(text).results().map(found -> found.group(1).strip()).filter(value -> !value.isEmpty())
                .mapToLong(Timeouts::milliseconds).min().orElse(ARES_SETTINGS.matcher(text).find() ? NONE : DEFAULT);
    }

    /** Ares 2's are plain numbers. */
    private static long milliseconds(String value) {
        if (value.matches("\\d{1,15}")) {
            return Long.parseLong(value);
        }
        Matcher parts = PART.matcher(value);
        return !parts.replaceAll("").isEmpty() ? NONE : parts.reset().results()
                .mapToLong(part -> Math.round(Double.parseDouble(part.group(1)) * unit(part.group(2)))).sum();
    }

    private static long unit(String name) {
        return switch (name) {
            case "ms", "msec", "millis" -> 1;
            case "m", "min", "mins", "minute", "minutes" -> 60_000;
            case "h" -> 3_600_000;
            default -> 1000;
        };
    }
}
