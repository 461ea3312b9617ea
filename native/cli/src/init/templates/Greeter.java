package exercise;

/** The solution. A student's submission takes the place of the folder assignment. */
public final class Greeter {
    private Greeter() {
    }

    public static String greet(String name) {
        return "Hello, " + name + "!";
    }
}
