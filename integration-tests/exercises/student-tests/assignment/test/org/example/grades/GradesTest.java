package org.example.grades;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;

class GradesTest {
    @Test
    void passesFromFifty() {
        assertTrue(Grades.passes(50));
    }

    @Test
    void failsBelowFifty() {
        assertFalse(Grades.passes(49));
    }
}
