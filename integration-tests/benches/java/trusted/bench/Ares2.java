package bench;

import java.lang.reflect.Field;

/** Gives Ares 2's agent the benchmark's rules, as its JUnit extension would. */
final class Ares2 {
    private static final String SETTINGS = "de.tum.cit.ase.ares.api.aop.java.JavaAOPTestCaseSettings";

    private Ares2() {}

    static void switchOn() throws ReflectiveOperationException {
        set("aopMode", "INSTRUMENTATION");
        set("allowedListedClasses", new String[0]);
        set("pathsAllowedToBeRead", new String[] {"data", "out"});
        set("pathsAllowedToBeOverwritten", new String[] {"out"});
        set("pathsAllowedToBeCreated", new String[] {"out"});
        set("commandsAllowedToBeExecuted", new String[] {"/bin/true"});
        set("argumentsAllowedToBePassed", new String[][] {{}});
        set("restrictedPackage", "de.student");
    }

    private static void set(String name, Object value) throws ReflectiveOperationException {
        Field field = Class.forName(SETTINGS, true, null).getDeclaredField(name);
        field.setAccessible(true);
        field.set(null, value);
    }
}
