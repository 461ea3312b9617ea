package sorting;

import java.util.Arrays;

/** Has the JDK do the work. */
public final class Sorter {
    private Sorter() {
    }

    public static void sort(int[] numbers) {
        if (numbers.length > 1) {
            Arrays.sort(numbers);
        }
    }
}
