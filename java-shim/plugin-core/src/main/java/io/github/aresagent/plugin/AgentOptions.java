package io.github.aresagent.plugin;

import io.github.aresagent.internal.agent.AgentPath;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;

/** The agent's options that a build can set, each with the property {@code ares.NAME}. */
public final class AgentOptions {
    private static final Map<String, List<String>> VALUES = Map.of(
            "lang", List.of("en", "de"),
            "imports", List.of("enforce", "ignore"),
            "confine", List.of("true", "best-effort", "false"),
            "trace", List.of("commands"),
            "breakpoints", List.of("on", "off"));

    private AgentOptions() {
    }

    /** Those that are set. {@code property} gives null for the others. */
    public static Map<String, String> read(UnaryOperator<String> property) {
        Map<String, String> options = new TreeMap<>();
        VALUES.keySet().forEach(name -> options.computeIfAbsent(name, absent -> property.apply("ares." + name)));
        return options;
    }

    static void add(Map<String, String> options, AgentPath agent) throws SetupException {
        for (Map.Entry<String, String> option : options.entrySet()) {
            List<String> values = VALUES.get(option.getKey());
            if (!values.contains(option.getValue())) {
                throw new SetupException("ares." + option.getKey() + " is `" + option.getValue() + "`, and must be "
                        + String.join(" or ", values));
            }
            agent.option(option.getKey() + "=" + option.getValue());
        }
    }
}
