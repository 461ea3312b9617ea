package console;

import java.util.Scanner;

/** Adds the numbers on its input. Anything else there ends it with status 1. */
public final class Adder {
    private static final Scanner INPUT = new Scanner(System.in);

    private Adder() {
    }

    public static void main(String[] arguments) {
        long sum = 0;
        while (INPUT.hasNextLong()) {
            sum += INPUT.nextLong();
        }
        if (INPUT.hasNext()) {
            System.err.println("Not a number: " + INPUT.next());
            System.exit(1);
        }
        System.out.println("Sum: " + sum);
    }
}
