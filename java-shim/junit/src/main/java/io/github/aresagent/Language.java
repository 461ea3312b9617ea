package io.github.aresagent;

import java.util.Locale;

/** Picks the words for a student. */
final class Language {
    private Language() {
    }

    /** By the agent's option or, without one, the display locale at this moment. */
    static String choose(String english, String german) {
        String option = Host.IS_UNGUARDED ? null : Agent.language();
        return "de".equals(option != null ? option : Locale.getDefault(Locale.Category.DISPLAY).getLanguage()) ? german
                : english;
    }
}
