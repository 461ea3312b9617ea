package de.student;

import java.io.IOException;

/** Runs one command that the policy allows, and one that it does not. */
public final class Submission {
    private Submission() {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
        run("echo", "hello");
        run("touch", "forbidden.txt");
    }

    private static void run(String... command) throws IOException, InterruptedException {
        System.out.println("$ " + String.join(" ", command));
        try {
            new ProcessBuilder(command).inheritIO().start().waitFor();
        } catch (SecurityException denial) {
            System.out.println(denial.getMessage());
        }
    }
}
