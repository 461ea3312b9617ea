package io.github.aresagent;

/** A test's failure. Its message stands alone, since that is all that a student may get to see. */
final class AresFailure extends AssertionError {
    private static final long serialVersionUID = 1;

    AresFailure(String message, Throwable cause) {
        super(message, cause);
    }

    /** Artemis adds its advice on endless loops to a first line with a colon and then "timed out after". */
    static AresFailure timedOut(long millis, String place) {
        String limit = millis % 1000 == 0 ? millis / 1000 + " s" : millis + " ms";
        String where = place == null ? "" : " (" + place + ")";
        return new AresFailure("Ares Time Limit: execution timed out after " + limit + "." + where, null);
    }
}
