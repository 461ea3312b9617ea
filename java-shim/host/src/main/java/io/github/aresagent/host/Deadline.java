package io.github.aresagent.host;

import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/** Ends one run when its time is up. */
final class Deadline {
    private static final AtomicLong TICKETS = new AtomicLong();
    private static final ScheduledThreadPoolExecutor TIMER = new ScheduledThreadPoolExecutor(1, Deadline::thread);
    /** Ending a run can take a second, which must not delay the next. */
    private static final Executor ENDERS = Executors.newCachedThreadPool(Deadline::thread);

    static {
        TIMER.setRemoveOnCancelPolicy(true);
    }

    private final long ticket = TICKETS.incrementAndGet();
    private Future<?> alarm;
    private volatile boolean hasPassed;

    long ticket() {
        return ticket;
    }

    void start(Duration limit) {
        alarm = TIMER.schedule(() -> ENDERS.execute(this::expire), TimeUnit.NANOSECONDS.convert(limit), TimeUnit.NANOSECONDS);
    }

    /** Says whether it has passed. */
    boolean end() {
        if (alarm != null) {
            alarm.cancel(false);
        }
        return hasPassed;
    }

    private void expire() {
        hasPassed = true;
        Agent.expire(ticket, Ended.INSTANCE);
    }

    private static Thread thread(Runnable task) {
        return Daemons.thread("ares-time-limit", task);
    }
}
