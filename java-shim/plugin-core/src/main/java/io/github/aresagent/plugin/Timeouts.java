package io.github.aresagent.plugin;

import java.text.NumberFormat;
import java.text.ParsePosition;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.schema.CoreSchema;

/** Reads a policy's time limit where there is no agent to do so. */
final class Timeouts {
    private static final long DEFAULT = 10_000;
    private static final long NONE = 0;

    private Timeouts() {
    }

    /** 0 for no limit. So is a time that only the agent can read, and no honest test fails for it. */
    static long millisecondsIn(PolicyFile policy) throws SetupException {
        Object root = parse(policy);
        if (at(root, "aopMode") != null || at(root, "restrictedPackage") != null) {
            // Ares's settings are about commands alone.
            return NONE;
        }
        Object ofAres2 =
                at(root, "regardingTheSupervisedCode", "theFollowingResourceAccessesArePermitted", "regardingTimeouts");
        if (ofAres2 instanceof List<?> entries) {
            return entries.stream().mapToLong(it -> milliseconds(at(it, "timeout") + "ms")).min().orElse(DEFAULT);
        }
        return at(root, "timeout") == null ? DEFAULT : milliseconds(at(root, "timeout").toString().strip());
    }

    private static Object parse(PolicyFile policy) throws SetupException {
        LoadSettings settings =
                LoadSettings.builder().setLabel(policy.file().getPath()).setSchema(new CoreSchema()).build();
        try {
            return new Load(settings).loadFromString(policy.text());
        } catch (YamlEngineException mistake) {
            throw new SetupException(policy.file() + " is no valid YAML: " + mistake.getMessage().strip());
        }
    }

    /** Null if a key is missing. */
    private static Object at(Object node, String... keys) {
        Object value = node;
        for (String key : keys) {
            value = value instanceof Map<?, ?> map ? map.get(key) : null;
        }
        return value;
    }

    /** Of numbers with units, such as {@code 1m 30s}. */
    private static long milliseconds(String time) {
        NumberFormat numbers = NumberFormat.getInstance(Locale.ROOT);
        double sum = 0;
        for (String rest = time; !rest.isEmpty();) {
            ParsePosition end = new ParsePosition(0);
            Number amount = numbers.parse(rest, end);
            rest = rest.substring(end.getIndex()).stripLeading();
            int letters = (int) rest.chars().takeWhile(Character::isLetter).count();
            TimeUnit unit = unit(rest.substring(0, letters));
            if (amount == null || amount.doubleValue() < 0 || unit == null) {
                return NONE;
            }
            sum += amount.doubleValue() * unit.toMillis(1);
            rest = rest.substring(letters).stripLeading();
        }
        return Math.round(sum);
    }

    private static TimeUnit unit(String name) {
        return switch (name) {
            case "ms", "msec", "millis" -> TimeUnit.MILLISECONDS;
            case "s", "sec", "secs", "second", "seconds" -> TimeUnit.SECONDS;
            case "m", "min", "mins", "minute", "minutes" -> TimeUnit.MINUTES;
            case "h", "hr", "hrs", "hour", "hours" -> TimeUnit.HOURS;
            default -> null;
        };
    }
}
