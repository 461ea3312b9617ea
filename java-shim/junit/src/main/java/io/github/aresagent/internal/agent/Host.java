package io.github.aresagent.internal.agent;

/** Knows the operating system by the JDK's own classes. No property, option or class path changes the answer. */
public final class Host {
    /** Whether this is macOS or Windows, where there is no agent and tests run without it. */
    public static final boolean IS_UNGUARDED =
            !has("LinuxFileSystemProvider") && (has("MacOSXFileSystemProvider") || has("WindowsFileSystemProvider"));

    private Host() {
    }

    private static boolean has(String provider) {
        return Class.forName(Object.class.getModule(), "sun.nio.fs." + provider) != null;
    }
}
