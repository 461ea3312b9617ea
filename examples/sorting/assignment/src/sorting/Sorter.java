package sorting;

/** Sorts by insertion. */
public final class Sorter {
    private Sorter() {
    }

    public static void sort(int[] numbers) {
        for (int next = 1; next < numbers.length; next++) {
            int value = numbers[next];
            int place = next;
            for (; place > 0 && numbers[place - 1] > value; place--) {
                numbers[place] = numbers[place - 1];
            }
            numbers[place] = value;
        }
    }
}
