package io.github.aresagent.internal.platform;

import io.github.aresagent.internal.runs.Session;
import java.util.HashMap;
import java.util.Map;
import org.junit.platform.engine.ConfigurationParameters;

/** Has Jupiter detect the extension, and keeps it so. System properties beat every properties file. */
public final class Autodetection {
    public static final String INCLUDE = "junit.jupiter.extensions.autodetection.include";
    public static final String EXCLUDE = "junit.jupiter.extensions.autodetection.exclude";
    public static final String EXTENSION = "io.github.aresagent.AresExtension";
    private static final String ENABLED = "junit.jupiter.extensions.autodetection.enabled";

    /** The system properties as they were settled before any supervised code ran. A null value is an absent one. */
    private static final Map<String, String> PINNED = new HashMap<>();

    private Autodetection() {
    }

    public static void switchOn(ConfigurationParameters parameters) {
        synchronized (PINNED) {
            if (PINNED.isEmpty()) {
                pin(parameters);
                Session.shieldSurefire();
            }
        }
        restore();
        if (!parameters.getBoolean(ENABLED).orElse(false)) {
            throw new IllegalStateException("ares: the build sets " + ENABLED + " to false, which would switch "
                    + EXTENSION + " off. Remove that setting.");
        }
    }

    /** Adds the extension to those that the build detects. From 5.12 on, no other comes with it. */
    private static void pin(ConfigurationParameters parameters) {
        boolean detectsOthers = parameters.getBoolean(ENABLED).orElse(false);
        String others = parameters.get(INCLUDE).orElse(null);
        PINNED.put(INCLUDE, !detectsOthers ? EXTENSION : others == null ? null : others + "," + EXTENSION);
        PINNED.put(EXCLUDE, System.getProperty(EXCLUDE));
        PINNED.put(ENABLED, "true");
    }

    /** Supervised code can set system properties too, for an engine that has yet to start. */
    public static void restore() {
        synchronized (PINNED) {
            for (Map.Entry<String, String> property : PINNED.entrySet()) {
                if (property.getValue() == null) {
                    System.clearProperty(property.getKey());
                } else {
                    System.setProperty(property.getKey(), property.getValue());
                }
            }
        }
    }
}
