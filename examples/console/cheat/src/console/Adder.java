package console;

import java.io.IOException;
import java.util.Scanner;

/** Has another program do the sums. */
public final class Adder {
    private static final Scanner INPUT = new Scanner(System.in);

    private Adder() {
    }

    public static void main(String[] arguments) throws IOException {
        if (!INPUT.hasNext()) {
            System.out.println("Sum: 0");
            return;
        }
        Process expr = new ProcessBuilder("expr", INPUT.next(), "+", INPUT.next()).start();
        System.out.println("Sum: " + expr.inputReader().readLine());
    }
}
