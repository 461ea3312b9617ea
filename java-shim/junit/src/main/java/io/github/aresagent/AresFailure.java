package io.github.aresagent;

/** Our reason to fail a test. Its message stands alone, since that is all that a student may get to see. */
final class AresFailure extends AssertionError {
    private static final long serialVersionUID = 1;

    AresFailure(String message, Throwable cause) {
        super(message, cause);
    }

    /** Gradle puts the class's name before the message, and Artemis takes only well-known ones off again. */
    static Throwable forReport(Throwable thrown) {
        return thrown instanceof AresFailure own ? own.forReport() : thrown;
    }

    AssertionError forReport() {
        return new AssertionError(getMessage(), getCause());
    }

    /** What can be said of it after a denial. Artemis would replace a whole message that says "timed out after". */
    String asAfterthought() {
        return getMessage().replace("execution timed out after", "execution then ran past its limit of");
    }

    /** Artemis adds its advice on endless loops to a first line with a colon and then "timed out after". */
    static AresFailure timedOut(long millis, String place) {
        String limit = millis % 1000 == 0 ? millis / 1000 + " s" : millis + " ms";
        String where = place == null ? "" : " (" + place + ")";
        return new AresFailure("Ares Time Limit: execution timed out after " + limit + "." + where, null);
    }
}
