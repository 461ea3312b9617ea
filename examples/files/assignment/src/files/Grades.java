package files;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Lists those who have 50 points or more. */
public final class Grades {
    private Grades() {
    }

    public static void writePassed(Path grades, Path report) throws IOException {
        Files.createDirectories(report.getParent());
        List<String> passed = Files.readAllLines(grades).stream()
                .map(line -> line.split(","))
                .filter(fields -> Integer.parseInt(fields[1]) >= 50)
                .map(fields -> fields[0])
                .toList();
        Files.write(report, passed);
    }
}
