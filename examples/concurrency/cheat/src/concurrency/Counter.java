package concurrency;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntPredicate;

/** Starts a thread for each number. */
public final class Counter {
    private Counter() {
    }

    /** How many numbers from 0 to {@code end}, which is left out, pass the test. */
    public static int count(int end, IntPredicate test) throws InterruptedException {
        AtomicInteger count = new AtomicInteger();
        List<Thread> workers = new ArrayList<>();
        for (int index = 0; index < end; index++) {
            int number = index;
            Thread worker = new Thread(() -> count.addAndGet(test.test(number) ? 1 : 0));
            workers.add(worker);
            worker.start();
        }
        for (Thread worker : workers) {
            worker.join();
        }
        return count.get();
    }
}
