package de.student;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;

/** What the supervised code does in the benchmark. */
public final class Work {
    private Work() {}

    public static int greet() {
        return "Hello".length();
    }

    /** Arithmetic, allocation, hashing and sorting. */
    public static long compute() {
        long[] numbers = new long[20_000];
        Map<Long, Integer> counts = new HashMap<>();
        long state = 1;
        for (int i = 0; i < numbers.length; i++) {
            state = state * 6364136223846793005L + 1442695040888963407L;
            numbers[i] = state >>> 50;
            counts.merge(numbers[i], 1, Integer::sum);
        }
        Arrays.sort(numbers);
        return numbers[numbers.length / 2] + counts.size();
    }

    /** Small writes and reads on a file that is open, as a stream and as a channel. */
    public static long useStream(RandomAccessFile file) throws IOException {
        byte[] bytes = new byte[64];
        ByteBuffer buffer = ByteBuffer.wrap(bytes);
        FileChannel channel = file.getChannel();
        long total = 0;
        for (int i = 0; i < 500; i++) {
            file.seek(0);
            file.write(bytes);
            channel.write(buffer.clear());
            file.seek(0);
            total += file.read(bytes) + channel.read(buffer.clear());
        }
        return total;
    }

    public static long open(String path, int times) throws IOException {
        for (int i = 0; i < times; i++) {
            new FileInputStream(path).close();
        }
        return times;
    }

    public static long runCommand() throws IOException, InterruptedException {
        return new ProcessBuilder("/bin/true").start().waitFor();
    }

    public static long loadClasses(int count) throws ClassNotFoundException {
        for (int i = 0; i < count; i++) {
            Class.forName("de.student.C".concat(Integer.toString(100_000 + i)));
        }
        return count;
    }

    /** Starts that many threads, which are all alive at once. */
    public static long startThreads(int count) throws InterruptedException {
        CountDownLatch done = new CountDownLatch(1);
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            Thread thread = new Thread(() -> await(done));
            thread.start();
            threads.add(thread);
        }
        done.countDown();
        for (Thread thread : threads) {
            thread.join();
        }
        return count;
    }

    private static void await(CountDownLatch latch) {
        try {
            latch.await();
        } catch (InterruptedException stop) {
            Thread.currentThread().interrupt();
        }
    }

    public static long below(int frames, Callable<Long> work) throws Exception {
        return frames <= 0 ? work.call() : below(frames - 1, work);
    }
}
