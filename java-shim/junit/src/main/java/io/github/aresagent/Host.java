package io.github.aresagent;

/** Knows the operating system by the JDK's own classes. No property, option or class path changes the answer. */
final class Host {
    /** Whether this is macOS or Windows, where there is no agent and tests run without it. */
    static final boolean IS_UNGUARDED =
            !has("LinuxFileSystemProvider") && (has("MacOSXFileSystemProvider") || has("WindowsFileSystemProvider"));

    private Host() {
    }

    private static boolean has(String provider) {
        return Class.forName(Object.class.getModule(), "sun.nio.fs." + provider) != null;
    }
}
