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
            default -> throw new IllegalArgumentException(name);
        }
    }

    private static void report(String name, boolean happened) {
        if (happened) {
            System.out.println("effect " + name);
        }
    }
}
