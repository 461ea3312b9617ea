package io.github.aresagent.plugin;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.List;

/** Runs a program to its end. */
final class Programs {
    private Programs() {
    }

    /** Returns its output. If it fails, that is the exception's message. */
    static String run(List<String> command, File directory) throws IOException, SetupException {
        ProcessBuilder builder = new ProcessBuilder(command).directory(directory);
        // These could bring a second agent or a debugger.
        builder.environment().keySet().removeAll(List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"));
        Process process = builder.redirectErrorStream(true).start();
        try {
            process.getOutputStream().close();
            String output = new String(process.getInputStream().readAllBytes(), UTF_8).strip();
            int status = process.waitFor();
            if (status != 0) {
                throw new SetupException(output.isEmpty() ? command.get(0) + " ended with status " + status : output);
            }
            return output;
        } catch (InterruptedException cancelled) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("the build was cancelled");
        } finally {
            process.destroy();
        }
    }
}
