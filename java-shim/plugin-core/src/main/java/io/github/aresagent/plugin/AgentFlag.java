package io.github.aresagent.plugin;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.regex.Pattern;

/** Spells {@code -agentpath}, whose syntax has no escapes. */
final class AgentFlag {
    /** What the JVM, the agent or Surefire would not take as a part of a path. */
    private static final Pattern SPECIAL = Pattern.compile("[,=\"\\p{Cntrl}]|[@$]\\{");

    private final Path workingDirectory;
    private final StringBuilder text = new StringBuilder("-agentpath:");

    AgentFlag(File workingDirectory, Path library, Path policy) throws IOException, SetupException {
        this.workingDirectory = workingDirectory.getCanonicalFile().toPath();
        text.append(spell(library)).append('=').append(spell(policy));
    }

    AgentFlag option(String option) {
        text.append(',').append(option);
        return this;
    }

    AgentFlag path(String key, Path path) throws IOException, SetupException {
        return option(key + "=" + spell(path));
    }

    /**
     * From the working directory unless the whole path is plain, which leaves out the folders around the project. PIT
     * splits its arguments at spaces.
     */
    private String spell(Path path) throws IOException, SetupException {
        String whole = path.toAbsolutePath().toString();
        boolean isPlain = whole.chars().allMatch(character -> character > ' ' && character <= '~');
        boolean isDirectoryOpen = workingDirectory.toString().contains("${");
        if (!SPECIAL.matcher(whole).find() && (isPlain || isDirectoryOpen)) {
            return whole;
        }
        String relative = "./" + workingDirectory.relativize(path.toFile().getCanonicalFile().toPath());
        if (SPECIAL.matcher(relative).find()) {
            throw new SetupException("the agent cannot be given " + whole + ". Within the build, its path may hold no"
                    + " comma, equals sign, double quote, ${ or @{.");
        }
        return relative;
    }

    @Override
    public String toString() {
        return text.toString();
    }
}
