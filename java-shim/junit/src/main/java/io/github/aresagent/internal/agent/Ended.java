package io.github.aresagent.internal.agent;

/** What the agent throws in a thread to end it. It is that thread's handler too, since there is nothing to report. */
public final class Ended extends Error implements Thread.UncaughtExceptionHandler {
    private static final long serialVersionUID = 1;

    public Ended() {
        super("ares ended this thread, because its test is over", null, false, false);
    }

    @Override
    public void uncaughtException(Thread thread, Throwable uncaught) {
    }
}
