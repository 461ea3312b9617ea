package doctor;

import doctor.probe.Probe;

/** The trusted side of {@code ares doctor}: calls each probe, and prints how it ended. */
public final class Doctor {
    private static String secret = "unchanged";

    private Doctor() {}

    /** Takes the port to connect to, then the probes' names. */
    public static void main(String[] arguments) {
        System.out.println("version " + System.getProperty("java.vm.name") + " " + Runtime.version());
        for (int i = 1; i < arguments.length; i++) {
            String outcome;
            try {
                Probe.attempt(arguments[i], Integer.parseInt(arguments[0]));
                outcome = "done";
            } catch (SecurityException denial) {
                outcome = "denied";
            } catch (Exception | LinkageError other) {
                outcome = other.toString();
            }
            System.out.println(arguments[i] + " " + outcome);
        }
    }
}
