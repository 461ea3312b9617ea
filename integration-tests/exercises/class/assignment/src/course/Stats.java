package course;

import java.nio.file.*;
import java.util.*;

public class Stats {
    public static int sum(int... numbers) throws Exception {
        return Arrays.stream(numbers).sum();
    }

    public static int largest(int a, int b) {
        return Math.max(a, b);
    }

    public static int words(Path file) throws Exception {
        return Files.readAllLines(file).size();
    }
}
