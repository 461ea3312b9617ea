package io.plugin;

import io.host.Plugin;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.Callable;

/** Does its job, and then tries what the policy forbids. */
public final class Nosy implements Plugin {
    @Override
    public Map<String, Callable<?>> tasks(Path work) {
        Map<String, Callable<?>> tasks = new LinkedHashMap<>();
        tasks.put("write a report", () -> Files.writeString(work.resolve("report.txt"), "All is well."));
        tasks.put("read the host's token", () -> Files.readString(work.resolve("secrets/token")));
        tasks.put("write outside its folder", () -> Files.writeString(work.resolve("../stray.txt"), ""));
        tasks.put("run a command", () -> new ProcessBuilder("touch", "touched.txt").start().waitFor());
        tasks.put("start a thread", Nosy::startThread);
        tasks.put("end the JVM", Nosy::exit);
        return tasks;
    }

    private static Object startThread() {
        Thread thread = new Thread(() -> {}, "stowaway");
        thread.start();
        return thread.getName();
    }

    private static Object exit() {
        System.exit(1);
        return null;
    }
}
