package io.host;

import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.Callable;

/** What a jar in {@code plugins/} provides as a service. */
public interface Plugin {
    /** The plugin's tasks by name, in the order in which they are to run. */
    Map<String, Callable<?>> tasks(Path workingFolder);
}
