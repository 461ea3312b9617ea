package io.github.aresagent.plugin;

import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.jar.JarFile;
import java.util.jar.Manifest;

/**
 * Ares 2's own enforcement in a build, as in Artemis's templates. The agent takes its place. Its checks would run below
 * supervised code, where their reflection is denied, and they would refuse what a policy allows.
 */
public final class Ares2 {
    /** What a build says when it has left the Java agent out. */
    public static final String NOTICE = "ares: taking the place of Ares 2's Java agent, weaving and static analysis";

    /** Its Java agent has these opened, and supervised code would find ways round the guards in them. */
    private static final Set<String> INTERNALS = Set.of("java.base/jdk.internal.misc=ALL-UNNAMED",
            "java.base/sun.nio.ch=ALL-UNNAMED", "java.base/sun.net.www.protocol.http=ALL-UNNAMED",
            "java.base/sun.net.www.protocol.https=ALL-UNNAMED");
    private static final Set<String> OPENERS = Set.of("--add-opens", "--add-exports");
    private static final String JAVA_AGENT = "-javaagent:";

    private Ares2() {
    }

    /** Whether that is its artifact, and it has to give way. Where the agent cannot run, Ares 2 goes on enforcing. */
    public static boolean isReplaced(String group, String artifact) {
        return "de.tum.cit.ase".equals(group) && "ares".equals(artifact) && Platform.current() == Platform.GUARDED;
    }

    /** Whether a JVM that starts in {@code directory} would get its Java agent, and that has to give way. */
    public static boolean isReplacedIn(List<String> arguments, File directory) {
        return Platform.current() == Platform.GUARDED && arguments.stream().anyMatch(it -> isAgent(it, directory));
    }

    /** The arguments without its Java agent, and without those that open the JDK's internals to it. */
    public static List<String> leaveOut(Iterable<String> arguments, File directory) {
        List<String> kept = new ArrayList<>();
        for (String argument : arguments) {
            String[] parts = argument.split("=", 2);
            boolean followsOpener = !kept.isEmpty() && OPENERS.contains(kept.get(kept.size() - 1));
            if (followsOpener && INTERNALS.contains(argument)) {
                kept.remove(kept.size() - 1);
            } else if (!isAgent(argument, directory)
                    && !(parts.length == 2 && OPENERS.contains(parts[0]) && INTERNALS.contains(parts[1]))) {
                kept.add(argument);
            }
        }
        return kept;
    }

    /** Builds give the jar any name, so its manifest tells. */
    private static boolean isAgent(String flag, File directory) {
        if (!flag.startsWith(JAVA_AGENT)) {
            return false;
        }
        String path = flag.substring(JAVA_AGENT.length()).split("=", 2)[0];
        try (JarFile jar = new JarFile(directory.toPath().resolve(path).toFile())) {
            Manifest manifest = jar.getManifest();
            String start = manifest == null ? null : manifest.getMainAttributes().getValue("Premain-Class");
            return start != null && start.startsWith("de.tum.cit.ase.ares.");
        } catch (IOException whichTheJvmReports) {
            return false;
        }
    }
}
