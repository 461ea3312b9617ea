package library;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The main output of a module that has no tests. */
public final class Library {
    private Library() {
    }

    public static void write() throws IOException {
        Files.writeString(Path.of("wrote-a-file"), "");
    }
}
