package sorting;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import io.github.aresagent.Ares;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;

class SorterTest {
    @Test
    void takesAnEmptyArray() {
        assertDoesNotThrow(() -> Sorter.sort(new int[0]));
    }

    /** The test itself may use what the submission may not. */
    @Test
    void sorts() {
        int[] numbers = new Random(1).ints(1000).toArray();
        int[] expected = numbers.clone();
        Arrays.sort(expected);
        Sorter.sort(numbers);
        assertArrayEquals(expected, numbers);
    }

    /** Also finds what no other test reaches. */
    @Test
    void usesNothingForbidden() {
        Ares.assertNoForbiddenApis();
    }
}
