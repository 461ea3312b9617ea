package io.host;

import io.github.aresagent.host.Host;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A service for all plugins. None of them may write to its folder. */
public final class Archive {
    private Archive() {}

    /** Keeps a text under a key of small letters. */
    public static Path put(String key, String text) throws IOException {
        // The plugin has chosen the key, and the host's rights are about to be lent to it.
        if (!key.matches("[a-z]+")) {
            throw new IllegalArgumentException("not a key: " + key);
        }
        return Host.privileged(() -> Files.writeString(Path.of("archive", key + ".txt"), text));
    }
}
