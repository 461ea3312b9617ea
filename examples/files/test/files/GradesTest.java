package files;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class GradesTest {
    @Test
    void listsThoseWhoPassed() throws IOException {
        Path report = Path.of("target/reports/passed.txt");
        Files.deleteIfExists(report);
        Grades.writePassed(Path.of("data/grades.csv"), report);
        assertEquals(Files.readAllLines(Path.of("data/expected.txt")), Files.readAllLines(report));
    }
}
