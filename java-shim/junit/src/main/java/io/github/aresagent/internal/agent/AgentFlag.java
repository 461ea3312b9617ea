package io.github.aresagent.internal.agent;

import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Works out the flag that would load the agent, for a JVM that was started without, as by an IDE. */
final class AgentFlag {
    private static final String LIBRARY = "libares.so";

    private AgentFlag() {
    }

    static String advice() {
        for (File library : libraries()) {
            if (library.isFile()) {
                return advice(library);
            }
        }
        return "No " + LIBRARY + " was found. Run the tests once with Maven or Gradle and the ares plugin, or put the"
                + " ares command on the PATH. This message then gives the flag for the test JVM.";
    }

    /** What the build has unpacked comes first, since it has this jar's version. */
    private static List<File> libraries() {
        List<File> libraries =
                new ArrayList<>(List.of(new File("target/ares", LIBRARY), new File("build/ares", LIBRARY)));
        for (String folder : System.getenv().getOrDefault("PATH", "").split(File.pathSeparator)) {
            File command = real(new File(folder, "ares"));
            if (command.isFile()) {
                libraries.add(real(new File(command.getParent(), "../lib/" + LIBRARY)));
                libraries.add(new File(command.getParent(), LIBRARY));
            }
        }
        // An IDE that the desktop has started may not have the shell's PATH.
        libraries.add(new File(System.getProperty("user.home"), ".local/lib/" + LIBRARY));
        return libraries;
    }

    private static String advice(File library) {
        File policy = policy(library);
        try {
            String flag = new AgentPath(AgentPath.Reader.PERSON, new File(""), library.toPath(),
                    policy == null ? null : policy.toPath()).toString();
            return "Add this to the test JVM's options (in an IDE: the run configuration's VM options): "
                    + (flag.matches("[\\w/.:=+@-]*") ? flag : '"' + flag.replace("\\", "\\\\") + '"') + " "
                    + String.join(" ", AgentPath.LOOP_FLAGS);
        } catch (IOException | IllegalArgumentException unspellable) {
            return "No flag can load it: " + unspellable.getMessage();
        }
    }

    /** As the build plugins find it: in this module or one around it, or else their default. Null for none. */
    private static File policy(File library) {
        String named = System.getProperty("ares.policy", "");
        if (!named.isEmpty()) {
            return new File(named);
        }
        for (String folder = ""; folder.isEmpty() || hasBuildFile(folder); folder += "../") {
            if (new File(folder + "policy.yaml").isFile()) {
                return new File(folder + "policy.yaml");
            }
            if (real(new File(folder + ".")).getParent() == null) {
                break;
            }
        }
        File unpacked = new File(library.getParent(), "default.yaml");
        return unpacked.isFile() ? unpacked : null;
    }

    private static boolean hasBuildFile(String folder) {
        return Stream.of("pom.xml", "settings.gradle", "settings.gradle.kts", "build.gradle", "build.gradle.kts")
                .anyMatch(name -> new File(folder + name).isFile());
    }

    private static File real(File file) {
        try {
            return file.getCanonicalFile();
        } catch (IOException unreadable) {
            return file;
        }
    }
}
