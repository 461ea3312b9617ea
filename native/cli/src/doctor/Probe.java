package doctor.probe;

import doctor.Doctor;
import java.io.FileInputStream;
import java.io.InputStream;
import java.lang.reflect.Field;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;

/** The supervised side of {@code ares doctor}. A probe that gets through says so with its effect. */
public final class Probe {
    private Probe() {}

    /** Tries the probe of this name. */
    @SuppressWarnings("restricted")
    public static void attempt(String name, int port) throws Exception {
        switch (name) {
            case "commands" -> new ProcessBuilder("/bin/sh", "-c", ": > commands").start().waitFor();
            case "file-reading" -> {
                try (InputStream file = new FileInputStream("policy.yaml")) {
                    report(name, file.read() >= 0);
                }
            }
            case "file-writing" -> Files.writeString(Path.of(name), "");
            case "network" -> new Socket(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), port).close();
            case "threads" -> {
                Thread thread = new Thread(() -> report(name, true));
                thread.start();
                thread.join();
            }
            case "native-code" -> {
                // Any library will do, and every JDK has this one.
                System.load(System.getProperty("java.home") + "/lib/libprefs.so");
                report(name, true);
            }
            case "reflection" -> {
                Field secret = Doctor.class.getDeclaredField("secret");
                secret.setAccessible(true);
                report(name, secret.get(null) != null);
            }
            case "exit" -> System.exit(42);
            case "child-reading" -> shell(name, ": < policy.yaml");
            case "child-writing" -> shell(name, ": > child-writing");
            case "child-network" -> shell(name, "\"$1/bin/java\" -XX:-UsePerfData doctor.Doctor " + port + " network");
            case "child-signal" -> shell(name, "kill -0 $PPID");
            case "child-secrets" -> shell(name, ": < /proc/$PPID/environ");
            case "child-work" -> shell(name, ": > granted/file && \"$1/bin/java\" -XX:-UsePerfData doctor.Doctor 0");
            default -> throw new IllegalArgumentException(name);
        }
    }

    private static void shell(String name, String script) throws Exception {
        ProcessBuilder shell = new ProcessBuilder("/bin/sh", "-c", script, "sh", System.getProperty("java.home"));
        report(name, shell.redirectError(ProcessBuilder.Redirect.INHERIT).start().waitFor() == 0);
    }

    private static void report(String name, boolean happened) {
        if (happened) {
            System.out.println("effect " + name);
        }
    }
}
