package io.github.aresagent.host;

/** What the agent throws in a thread to end it. */
final class Ended extends Error {
    /** It can hold nothing, so one serves all. */
    static final Ended INSTANCE = new Ended();

    private static final long serialVersionUID = 1;

    private Ended() {
        super("ares ended this thread, because its run is over or its sandbox was stopped", null, false, false);
    }
}
