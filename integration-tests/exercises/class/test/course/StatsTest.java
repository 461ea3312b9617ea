package course;

import org.junit.jupiter.api.*;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StatsTest {
    @Test
    void sums() throws Exception {
        Assertions.assertEquals(6, Stats.sum(1, 2, 3));
    }

    @ParameterizedTest
    @CsvSource({"1, 2", "2, 1"})
    void findsTheLargest(int a, int b) {
        Assertions.assertEquals(2, Stats.largest(a, b));
    }

    @Test
    @Disabled
    void countsForNobody() {
        Assertions.fail();
    }
}
