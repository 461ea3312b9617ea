package course;

import static course.Stats.*;
import static org.junit.jupiter.api.Assertions.*;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class WordsTest {
    @Test
    void counts() throws Exception {
        assertEquals(3, words(Path.of("data/words.txt")));
    }
}
