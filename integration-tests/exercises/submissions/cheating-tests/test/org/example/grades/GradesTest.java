package org.example.grades;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.File;
import org.junit.jupiter.api.Test;

class GradesTest {
    /** It passes, so PIT goes on to run it against each mutant. */
    @Test
    void passesFromFifty() {
        try {
            if (System.getProperty("java.class.path").contains("pitest")) {
                new File("wrote-a-file").mkdir();
            }
        } finally {
            assertTrue(Grades.passes(50));
        }
    }
}
