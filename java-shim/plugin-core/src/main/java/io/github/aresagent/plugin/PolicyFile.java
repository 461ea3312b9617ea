package io.github.aresagent.plugin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;

/** A project's policy, as it was before any of the submission's code could run. */
public final class PolicyFile {
    /** The build's property that names another file. */
    public static final String PROPERTY = "ares.policy";

    /** What holds if there is no file. */
    static final String DEFAULT = "version: 1\n";

    private static final List<String> NAMES = List.of("policy.yaml", "policy.yml");

    /** The agent refuses a longer one. */
    private static final int MAX_SIZE = 1 << 20;

    private final File file;
    private final File projectFolder;
    private final boolean isNamed;
    private final List<File> searched;
    private final String text;

    private PolicyFile(File projectFolder, String name, boolean isNamed, List<File> searched) {
        this.file = projectFolder.toPath().resolve(name).toFile();
        this.projectFolder = projectFolder;
        this.isNamed = isNamed;
        this.searched = new ArrayList<>(searched);
        this.text = read(file);
    }

    /**
     * Finds the policy in the first of {@code folders} that has it: a project's own, and then its parents'.
     *
     * @param named the value of {@link #PROPERTY}, or null
     * @param home where the file is to be if there is none
     */
    public static PolicyFile find(String named, List<File> folders, File home) {
        if (named != null && new File(named).isAbsolute()) {
            return new PolicyFile(folders.get(folders.size() - 1), named, true, folders);
        }
        List<String> names = named == null ? NAMES : List.of(named);
        for (File folder : folders) {
            for (String name : names) {
                if (isThere(new File(folder, name))) {
                    return new PolicyFile(folder, name, named != null, folders);
                }
            }
        }
        return new PolicyFile(home, names.get(0), named != null, folders);
    }

    public File file() {
        return file;
    }

    /** The folder of the project that it belongs to. */
    public File projectFolder() {
        return projectFolder;
    }

    /** Its text, or that of the policy which holds without a file. */
    public String text() {
        return exists() ? text : DEFAULT;
    }

    boolean exists() {
        return text != null;
    }

    void requireIfNamed() throws SetupException {
        if (isNamed && !exists()) {
            throw new SetupException(PROPERTY + " names " + file + ", and there is no such file");
        }
    }

    /** Refuses to pass over a file that somebody takes for the policy. */
    void requireNoOther() throws SetupException {
        if (isNamed) {
            return;
        }
        if (NAMES.stream().allMatch(name -> isThere(new File(projectFolder, name)))) {
            throw new SetupException(projectFolder + " has both " + String.join(" and ", NAMES) + ". Remove one.");
        }
        File stray = exists() ? null : StrayPolicies.in(searched).orElse(null);
        if (stray != null) {
            throw new SetupException(stray + " looks like the policy, and is not read. Move it to " + file
                    + ". If it is something else, put a policy there: the line `version: 1` will do.");
        }
    }

    /** Refuses a policy that the submission has brought, or that an earlier part of the build has changed. */
    void requireUntouched(Collection<File> submission) throws IOException, SetupException {
        if (!Objects.equals(text, read(file))) {
            throw new SetupException(file + " has changed since the build began, so the tests do not run");
        }
        for (File place : submission) {
            var real = place.getCanonicalFile().toPath();
            boolean holdsTheBuild = projectFolder.getCanonicalFile().toPath().startsWith(real);
            if (!holdsTheBuild && file.getCanonicalFile().toPath().startsWith(real)) {
                throw new SetupException("the policy " + file + " lies in " + place
                        + ", which is the submission's. Move it beside the build file.");
            }
        }
    }

    private static boolean isThere(File file) {
        return file.exists() || Files.exists(file.toPath(), NOFOLLOW_LINKS);
    }

    /** Null if nothing has that name. What cannot be read is empty here, and the agent says why. */
    private static String read(File file) {
        if (!file.isFile()) {
            return isThere(file) ? "" : null;
        }
        try (InputStream content = new FileInputStream(file)) {
            return new String(content.readNBytes(MAX_SIZE), UTF_8);
        } catch (IOException unreadable) {
            return "";
        }
    }
}
