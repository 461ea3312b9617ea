package io.github.aresagent.internal.failures;

import io.github.aresagent.internal.agent.Language;

/** Gives a message to a failure whose own would tell a student nothing. */
public final class Explanation {
    private Explanation() {
    }

    /** Takes what {@link Exceptions} has made safe, or null. Returns the same if there is nothing to add. */
    public static Throwable of(Throwable thrown) {
        if (thrown == null || thrown instanceof AresFailure || Aborts.isOne(thrown)) {
            return thrown;
        }
        String denial = DeniedInitialisers.denialBehind(thrown);
        if (denial != null) {
            return new AresFailure(denial, thrown);
        }
        return Summary.hasMessage(thrown) ? thrown : new AresFailure(
                Summary.of(thrown).after(Language.choose("The test ended with", "Der Test endete mit")), thrown);
    }
}
