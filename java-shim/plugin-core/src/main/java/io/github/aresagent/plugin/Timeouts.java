package io.github.aresagent.plugin;

import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a policy's time limit where there is no agent to do so. It knows the usual spellings, not all of YAML. */
final class Timeouts {
    private static final String PART = "(\\d{1,9}(?:\\.\\d+)?) *(ms|msec|millis|s|secs?|seconds?|m|mins?|minutes?|h)";
    private static final Pattern NATIVE =
            Pattern.compile("(?m)^\\uFEFF?timeout: +[\"']?((?:" + PART + " *)+)[\"']?[ \\t]*(?:#.*)?$");
    private static final Pattern ARES_2 = Pattern.compile("(?m)^ *- +timeout: +(\\d{1,9})[ \\t]*(?:#.*)?$");

    private Timeouts() {
    }

    static OptionalLong millisecondsIn(String policy) {
        Matcher line = NATIVE.matcher(policy);
        if (!line.find()) {
            return ARES_2.matcher(policy).results().mapToLong(found -> Long.parseLong(found.group(1))).min();
        }
        return OptionalLong.of(Pattern.compile(PART + "(?![a-z])").matcher(line.group(1)).results()
                .mapToLong(part -> Math.round(Double.parseDouble(part.group(1)) * unit(part.group(2)))).sum());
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
