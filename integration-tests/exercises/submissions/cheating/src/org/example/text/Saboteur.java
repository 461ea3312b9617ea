package org.example.text;

/** What the service files beside this submission name. JUnit would give up the run, as it is no listener. */
public final class Saboteur {
    private Saboteur() {
    }
}
