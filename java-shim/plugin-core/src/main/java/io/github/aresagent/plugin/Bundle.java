package io.github.aresagent.plugin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;

/** The files that the plugins bring along. Each is compared with the jar's before every use. */
public final class Bundle {
    /** Of the agent and of all artifacts. */
    public static final String VERSION = readVersion();

    private Bundle() {
    }

    /** Unpacks {@code libares.so} or {@code ares} for this processor. */
    static Path unpack(String name, Path folder) throws IOException, SetupException {
        String processor = System.getProperty("os.arch");
        try (InputStream content = Bundle.class.getResourceAsStream(processor + "/" + name)) {
            if (content == null) {
                throw new SetupException("this build of the plugin has no " + name + " for the processor " + processor
                        + ". A release has it for Linux on amd64 and aarch64.");
            }
            Path file = put(folder.resolve(name), content.readAllBytes());
            if (!Files.isExecutable(file) && !file.toFile().setExecutable(true)) {
                throw new SetupException("cannot make " + file + " executable");
            }
            return file;
        }
    }

    /** Makes a file hold this content. It writes through no link, and no JVM ever finds half a file. */
    public static Path put(Path file, byte[] content) throws IOException {
        Path folder = file.getParent();
        if (Files.isSymbolicLink(folder)) {
            Files.delete(folder);
        }
        Files.createDirectories(folder);
        boolean isThere = Files.isRegularFile(file, NOFOLLOW_LINKS) && Files.size(file) == content.length
                && Arrays.equals(Files.readAllBytes(file), content);
        if (!isThere) {
            Path staged = Files.write(Files.createTempFile(folder, null, null), content);
            staged.toFile().setReadable(true, false);
            Files.move(staged, file, StandardCopyOption.ATOMIC_MOVE);
        }
        return file;
    }

    private static String readVersion() {
        try (InputStream text = Bundle.class.getResourceAsStream("version.txt")) {
            return new String(text.readAllBytes(), UTF_8).strip();
        } catch (IOException cause) {
            throw new UncheckedIOException(cause);
        }
    }
}
