package console;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.github.aresagent.Ares;
import io.github.aresagent.ProgramResult;
import org.junit.jupiter.api.Test;

/** Each call starts the program anew, so its static Scanner works every time. */
class AdderTest {
    @Test
    void takesNoInput() {
        assertEquals("Sum: 0\n", Ares.runMain(Adder.class, "").output());
    }

    @Test
    void adds() {
        assertEquals("Sum: 7\n", Ares.runMain(Adder.class, "3\n4\n").output());
    }

    @Test
    void refusesAWord() {
        ProgramResult result = Ares.runMain(Adder.class, "3\nfour\n");
        assertEquals("Not a number: four\n", result.errorOutput());
        assertEquals(1, result.exitStatus());
    }
}
