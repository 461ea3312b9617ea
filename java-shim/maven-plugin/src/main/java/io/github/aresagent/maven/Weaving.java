package io.github.aresagent.maven;

import io.github.aresagent.plugin.Ares2;
import io.github.aresagent.plugin.SetupException;
import java.util.Arrays;
import java.util.stream.Stream;
import org.apache.maven.execution.MojoExecutionEvent;

/** Keeps {@link Ares2}'s aspects out of what AspectJ compiles. The build's other aspects are woven as before. */
final class Weaving {
    private static final String LIBRARIES = "aspectLibraries";

    private Weaving() {
    }

    static void leaveOutAres2(MojoExecutionEvent goal) throws SetupException {
        Parameters weaver = new Parameters(goal);
        if (weaver.get(LIBRARIES) instanceof Object[] libraries) {
            Object[] kept = Stream.of(libraries).filter(library -> !isAres2(library)).toArray();
            weaver.set(LIBRARIES, Arrays.copyOf(kept, kept.length, libraries.getClass()));
        }
    }

    /** The weaver's plugin has a class of its own for these, whose text is {@code group:artifact} and more. */
    private static boolean isAres2(Object library) {
        String[] parts = library.toString().split(":");
        return parts.length > 1 && Ares2.isReplaced(parts[0], parts[1]);
    }
}
