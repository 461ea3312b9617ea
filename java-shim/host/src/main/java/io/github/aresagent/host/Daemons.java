package io.github.aresagent.host;

/** Makes this jar's threads. */
final class Daemons {
    private Daemons() {
    }

    /** It inherits nothing that could keep a plugin's loader alive. */
    static Thread thread(String name, Runnable task) {
        Thread thread = new Thread(null, task, name, 0, false);
        thread.setDaemon(true);
        thread.setContextClassLoader(Daemons.class.getClassLoader());
        return thread;
    }
}
