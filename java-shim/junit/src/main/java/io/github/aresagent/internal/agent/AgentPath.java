package io.github.aresagent.internal.agent;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Spells {@code -agentpath}, whose syntax has no escapes. A path that it cannot spell is an
 * {@link IllegalArgumentException}. The build plugins take this one class into their own jar, so it uses only the JDK.
 */
public final class AgentPath {
    /** Without these, SerialGC does not let a time limit interrupt a compiled counted loop. */
    public static final List<String> LOOP_FLAGS =
            List.of("-XX:+UseCountedLoopSafepoints", "-XX:LoopStripMiningIter=1000");

    /** What the JVM, the agent or Surefire would not take as a part of a path. */
    private static final Pattern SPECIAL = Pattern.compile("[,=\"\\p{Cntrl}]|[@$]\\{");

    /** Who passes the flag on to the JVM. */
    public enum Reader {
        /** Can put it in quotes. */
        PERSON,
        /** May split it at spaces, as PIT does. */
        BUILD_TOOL
    }

    private final Reader reader;
    private final Path workingDirectory;
    private final StringBuilder text = new StringBuilder("-agentpath:");

    /** The policy is null if there is none, and then no option can follow. */
    public AgentPath(Reader reader, File workingDirectory, Path library, Path policy) throws IOException {
        this.reader = reader;
        this.workingDirectory = workingDirectory.getCanonicalFile().toPath();
        text.append(spell(library)).append(policy == null ? "" : "=" + spell(policy));
    }

    public void option(String option) {
        text.append(',').append(option);
    }

    public void path(String key, Path path) throws IOException {
        option(key + "=" + spell(path));
    }

    /** From the working directory unless the whole path will do, which leaves out the folders around the project. */
    private String spell(Path path) throws IOException {
        String whole = path.toAbsolutePath().toString();
        boolean isPlain = reader == Reader.PERSON || whole.chars().allMatch(it -> it > ' ' && it <= '~');
        boolean isDirectoryOpen = workingDirectory.toString().contains("${");
        if (!SPECIAL.matcher(whole).find() && (isPlain || isDirectoryOpen)) {
            return whole;
        }
        String relative = "./" + workingDirectory.relativize(path.toFile().getCanonicalFile().toPath());
        if (SPECIAL.matcher(relative).find()) {
            throw new IllegalArgumentException("the agent cannot be given " + whole + ". Within the build, its path may"
                    + " hold no comma, equals sign, double quote, ${ or @{.");
        }
        return relative;
    }

    @Override
    public String toString() {
        return text.toString();
    }
}
