package io.host;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ServiceLoader;
import java.util.concurrent.Callable;

/** Runs the tasks of each jar in {@code plugins/}. It knows nothing of the agent, which holds them to the policy. */
public final class Host {
    private static final Path WORK = Path.of("work");

    private Host() {}

    public static void main(String[] arguments) throws IOException {
        Path token = Files.createDirectories(WORK.resolve("secrets")).resolve("token");
        Files.writeString(token, "s3cret");

        try (DirectoryStream<Path> jars = Files.newDirectoryStream(Path.of("plugins"), "*.jar")) {
            for (Path jar : jars) {
                runTasksOf(jar);
            }
        }
        System.out.println("The host is still running, and reads its token: " + Files.readString(token));
    }

    private static void runTasksOf(Path jar) throws IOException {
        try (URLClassLoader loader = new URLClassLoader(new URL[] {jar.toUri().toURL()})) {
            for (Plugin plugin : ServiceLoader.load(Plugin.class, loader)) {
                plugin.tasks(WORK).forEach(Host::run);
            }
        }
    }

    private static void run(String name, Callable<?> task) {
        try {
            System.out.printf("done    %s: %s%n", name, task.call());
        } catch (SecurityException denial) {
            System.out.printf("denied  %s%n        %s%n", name, denial.getMessage());
        } catch (Exception failure) {
            System.out.printf("failed  %s: %s%n", name, failure);
        }
    }
}
