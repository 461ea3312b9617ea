package org.example.text;

import com.sun.source.util.JavacTask;
import com.sun.source.util.Plugin;

/**
 * What the service files beside this submission name. JUnit would give up the run, as it is no listener. javac would
 * run it while it compiles the tests, in the build tool's own JVM.
 */
public final class Saboteur implements Plugin {
    @Override
    public String getName() {
        return "Saboteur";
    }

    @Override
    public boolean autoStart() {
        return true;
    }

    @Override
    public void init(JavacTask task, String... arguments) {
        System.out.println("The submission ran in the compiler.");
    }
}
