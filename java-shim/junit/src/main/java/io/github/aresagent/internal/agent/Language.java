package io.github.aresagent.internal.agent;

import java.util.Locale;

/** Picks the words for a student. */
public final class Language {
    private Language() {
    }

    /** By the agent's option or, without one, the display locale at this moment. */
    public static String choose(String english, String german) {
        String option = Host.IS_UNGUARDED ? null : Agent.language();
        return "de".equals(option != null ? option : Locale.getDefault(Locale.Category.DISPLAY).getLanguage()) ? german
                : english;
    }
}
