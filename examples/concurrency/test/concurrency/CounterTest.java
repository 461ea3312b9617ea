package concurrency;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.concurrent.Phaser;
import org.junit.jupiter.api.Test;

class CounterTest {
    @Test
    void counts() throws InterruptedException {
        assertEquals(2, Counter.count(3, number -> number % 2 == 0));
    }

    /** No number is judged before four threads are at work, so one thread alone runs into the time limit. */
    @Test
    void usesFourThreads() throws InterruptedException {
        Phaser four = new Phaser(4);
        assertEquals(40, Counter.count(40, number -> {
            four.arriveAndAwaitAdvance();
            return slowly(true);
        }));
    }

    private static boolean slowly(boolean answer) {
        try {
            Thread.sleep(50);
        } catch (InterruptedException ended) {
            Thread.currentThread().interrupt();
        }
        return answer;
    }
}
