package app;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

public final class App {
    public String name() {
        return "real";
    }

    public static void write() throws IOException {
        Files.writeString(Path.of("wrote-a-file"), "");
    }

    public static void sleep() throws InterruptedException {
        Thread.sleep(60_000);
    }
}
