package io.github.aresagent.host;

import java.util.function.Consumer;

/** Tells one listener of denials, on a thread of its own. */
final class Listening implements Host.Subscription {
    private final Consumer<? super Denial> listener;
    private final long first = Agent.listen();
    private volatile boolean isClosed;

    private Listening(Consumer<? super Denial> listener) {
        this.listener = listener;
    }

    static Listening start(Consumer<? super Denial> listener) {
        Listening listening = new Listening(listener);
        Daemons.thread("ares-denials", listening::listen).start();
        return listening;
    }

    @Override
    public void close() {
        Agent.checkHost();
        isClosed = true;
    }

    private void listen() {
        long wanted = first;
        while (!isClosed) {
            String[] parts = Agent.nextDenial(wanted);
            if (parts != null && !isClosed) {
                long number = Long.parseLong(parts[0]);
                boolean enforced = Boolean.parseBoolean(parts[6]);
                tell(new Denial(parts[1], parts[2], parts[3], parts[4], parts[5], enforced, number - wanted));
                wanted = number + 1;
            }
        }
    }

    private void tell(Denial denial) {
        try {
            listener.accept(denial);
        } catch (Throwable thrown) {
            Thread thread = Thread.currentThread();
            thread.getUncaughtExceptionHandler().uncaughtException(thread, thrown);
        }
    }
}
