package io.github.aresagent.host;

/** What the agent throws in a thread to end it. It is that thread's handler too, since there is nothing to report. */
final class Ended extends Error implements Thread.UncaughtExceptionHandler {
    /** It can hold nothing, so one serves all. */
    static final Ended INSTANCE = new Ended();

    private static final long serialVersionUID = 1;

    private Ended() {
        super("ares ended this thread, because its run is over or its sandbox was stopped", null, false, false);
    }

    @Override
    public void uncaughtException(Thread thread, Throwable uncaught) {
    }
}
