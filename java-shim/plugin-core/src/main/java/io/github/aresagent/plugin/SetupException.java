package io.github.aresagent.plugin;

/** Stops the build. The message is for the user, and names the cause. */
public final class SetupException extends Exception {
    private static final long serialVersionUID = 1;

    public SetupException(String message) {
        super(message.startsWith("ares: ") ? message : "ares: " + message);
    }
}
