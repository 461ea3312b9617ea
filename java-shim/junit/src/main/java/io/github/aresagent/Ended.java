package io.github.aresagent;

/** What the agent throws in a thread to end it. */
final class Ended extends Error {
    private static final long serialVersionUID = 1;

    Ended() {
        super("ares ended this thread, because its test is over", null, false, false);
    }
}
