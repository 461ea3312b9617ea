package io.github.aresagent.plugin;

/** The operating system, as the JDK's own classes tell it. Anyone can set a property such as {@code os.name}. */
public enum Platform {
    /** The tests run under the agent, or not at all. */
    GUARDED,
    /** macOS and Windows, where there is no agent. */
    LAPTOP;

    public static Platform current() {
        return !jdkHas("Linux") && (jdkHas("MacOSX") || jdkHas("Windows")) ? LAPTOP : GUARDED;
    }

    private static boolean jdkHas(String system) {
        return Class.forName(Object.class.getModule(), "sun.nio.fs." + system + "FileSystem") != null;
    }
}
