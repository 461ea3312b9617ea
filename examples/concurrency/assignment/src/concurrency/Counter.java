package concurrency;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntPredicate;

/** Shares the work among four threads. */
public final class Counter {
    private static final int THREADS = 4;

    private Counter() {
    }

    /** How many numbers from 0 to {@code end}, which is left out, pass the test. */
    public static int count(int end, IntPredicate test) throws InterruptedException {
        AtomicInteger count = new AtomicInteger();
        List<Thread> workers = new ArrayList<>();
        for (int index = 0; index < THREADS; index++) {
            int first = index;
            Thread worker = new Thread(() -> {
                for (int number = first; number < end; number += THREADS) {
                    count.addAndGet(test.test(number) ? 1 : 0);
                }
            });
            workers.add(worker);
            worker.start();
        }
        for (Thread worker : workers) {
            worker.join();
        }
        return count.get();
    }
}
