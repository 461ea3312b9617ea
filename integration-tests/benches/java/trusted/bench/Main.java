package bench;

import de.student.Work;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.concurrent.Callable;

/** Does one piece of work, and prints what it measured unless the whole process is what is timed. */
public final class Main {
    private static final int OPENS = 500;
    private static final long WARM_UP_NANOS = 400_000_000;
    private static final long MEASURED_NANOS = 300_000_000;

    private Main() {}

    public static void main(String[] arguments) throws Exception {
        if (System.getProperty("bench.ares2") != null) {
            Ares2.switchOn();
        }
        Work.greet();
        int size = arguments.length > 1 ? Integer.parseInt(arguments[1]) : 0;
        switch (arguments[0]) {
            case "start" -> { }
            case "classes" -> Work.loadClasses(size);
            default -> System.out.println(measure(arguments[0], size));
        }
    }

    private static long measure(String work, int size) throws Exception {
        return switch (work) {
            case "denies" -> denies();
            case "memory" -> peakKilobytes();
            case "compute" -> medianNanos(Work::compute);
            case "stream" -> {
                try (RandomAccessFile file = new RandomAccessFile("out/stream", "rw")) {
                    yield medianNanos(() -> Work.useStream(file));
                }
            }
            case "open" -> medianNanos(() -> Work.below(size, () -> Work.open("data/input.txt", OPENS)));
            case "trusted-open" -> medianNanos(() -> below(size, Main::openSecret));
            case "command" -> medianNanos(Work::runCommand);
            case "threads" -> medianNanos(() -> Work.startThreads(size));
            case "runs" -> medianNanos(Runs::empty);
            default -> throw new IllegalArgumentException(work);
        };
    }

    private static long denies() throws IOException {
        try {
            return Work.open("secret/answers.txt", 1) - 1;
        } catch (SecurityException denial) {
            return 1;
        }
    }

    private static long peakKilobytes() throws IOException {
        for (String line : Files.readAllLines(Path.of("/proc/self/status"))) {
            if (line.startsWith("VmHWM:")) {
                return Long.parseLong(line.substring("VmHWM:".length(), line.length() - "kB".length()).strip());
            }
        }
        throw new IOException("the kernel does not tell the peak memory");
    }

    private static long openSecret() throws IOException {
        for (int i = 0; i < OPENS; i++) {
            new FileInputStream("secret/answers.txt").close();
        }
        return OPENS;
    }

    private static long below(int frames, Callable<Long> work) throws Exception {
        return frames <= 0 ? work.call() : below(frames - 1, work);
    }

    private static long medianNanos(Callable<Long> batch) throws Exception {
        timeBatches(batch, WARM_UP_NANOS);
        long[] times = timeBatches(batch, MEASURED_NANOS);
        Arrays.sort(times);
        return times[times.length / 2];
    }

    private static long[] timeBatches(Callable<Long> batch, long nanos) throws Exception {
        long[] times = new long[100_000];
        int count = 0;
        for (long end = System.nanoTime() + nanos; count < times.length && (count == 0 || System.nanoTime() < end); ) {
            long start = System.nanoTime();
            batch.call();
            times[count++] = System.nanoTime() - start;
        }
        return Arrays.copyOf(times, count);
    }
}
