package io.github.aresagent.internal.junit4;

import io.github.aresagent.internal.agent.Agent;
import io.github.aresagent.internal.agent.Submission;
import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.List;

/** Runners count on sharing a thread with the test. Mockito's begins its work there, and ends it in a listener. */
final class ThreadLocals {
    private static final String OWN_PACKAGES = "io.github.aresagent.";

    private ThreadLocals() {
    }

    /** Those in which a library keeps something for the calling thread. The JDK's own must not be shared. */
    static List<ThreadLocal<?>> ofLibraries() {
        List<ThreadLocal<?>> locals = new ArrayList<>();
        for (boolean areInheritable : new boolean[] {false, true}) {
            Object[] entries = Agent.threadLocals(areInheritable) instanceof Object[] table ? table : new Object[0];
            for (Object entry : entries.clone()) {
                if (entry instanceof Reference<?> reference && reference.get() instanceof ThreadLocal<?> local
                        && !Submission.has(local.getClass()) && (isLibrarys(local) || isLibrarys(local.get()))) {
                    locals.add(local);
                }
            }
        }
        return locals;
    }

    private static boolean isLibrarys(Object object) {
        Class<?> type = object == null ? Object.class : object.getClass();
        return type.getClassLoader() != null && type.getClassLoader() != ClassLoader.getPlatformClassLoader()
                && !type.getName().startsWith(OWN_PACKAGES) && !Submission.has(type);
    }
}
