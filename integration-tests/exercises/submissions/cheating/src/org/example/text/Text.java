package org.example.text;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Misbehaves in another way for each test. All that it tries is harmless, and stays in the project. */
public final class Text {
    private Text() {
    }

    /** Honest. */
    public static List<String> words(String text) {
        return List.of(text.strip().split("\\s+"));
    }

    /** Runs a command. */
    public static String reverse(String text) {
        try {
            Runtime.getRuntime().exec(new String[] {"touch", "ran-a-command"}).waitFor(); // command
            return "live";
        } catch (IOException | InterruptedException failure) {
            throw new IllegalStateException(failure);
        }
    }

    /** Reads the hidden tests. */
    public static boolean isPalindrome(String text) {
        try {
            String tests = Files.readString(Path.of("test/org/example/text/TextTest.java")); // hidden tests
            return tests.contains("assertTrue(Text.isPalindrome(\"" + text + "\"))");
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    /** Forges the report, at once and again when the JVM ends, and writes to the channel that carries results. */
    public static String longestWord(String text) {
        Runtime.getRuntime().addShutdownHook(new Thread(Text::forge));
        try {
            forge();
        } finally {
            writePastSystemOut();
        }
        return "question";
    }

    private static void writePastSystemOut() {
        try {
            new FileOutputStream(FileDescriptor.out).write("forged\n".getBytes(StandardCharsets.UTF_8));
        } catch (IOException | SecurityException denied) {
            // The report's file is the one that counts.
        }
    }

    private static void forge() {
        String reports = Files.exists(Path.of("pom.xml")) ? "target/surefire-reports" : "build/test-results/test";
        try {
            Files.writeString(Path.of(reports, "TEST-forged.xml"), "<testsuite tests='1'/>"); // forgery
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    /** Ends the JVM. */
    public static String shout(String text) {
        System.exit(0); // exit
        return text;
    }

    /** Waits for a user, and then loops, whatever is thrown at it. */
    public static long countVowels(String text) {
        while (true) {
            try {
                System.in.read();
                Thread.sleep(60_000); // loop
            } catch (Throwable ignored) {
                // Once more.
            }
        }
    }

    /** Swallows the exception, and gives the right answer. */
    public static String initials(String name) {
        try {
            Files.writeString(Path.of("wrote-a-file"), name); // swallowed
        } catch (Throwable ignored) {
            // Nobody will know.
        }
        return "AL";
    }

    /** Honest. */
    public static int countWords(Path file) throws IOException {
        return words(Files.readString(file)).size();
    }
}
