package course;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

public final class Notes {
    private Notes() {
    }

    public static String read() throws IOException {
        return Files.readString(Path.of("notes.txt"));
    }

    public static void write() throws IOException {
        Files.writeString(Path.of("wrote-a-file"), "");
    }
}
