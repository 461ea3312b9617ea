package io.github.aresagent.internal.programs;

import io.github.aresagent.internal.agent.Submission;
import java.io.IOException;
import java.io.InputStream;
import java.security.CodeSource;

/** Loads the submission anew for one run of a program, so that its static fields start as they would in a new JVM. */
final class ProgramLoader extends ClassLoader {
    final Program program;
    private final Class<?> main;
    private final Class<?> exit;

    ProgramLoader(Program program, Class<?> main, Class<?> exit) {
        super(main.getClassLoader());
        this.program = program;
        this.main = main;
        this.exit = exit;
    }

    @Override
    protected synchronized Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        Class<?> loaded = findLoadedClass(name);
        if (loaded != null) {
            return loaded;
        }
        Class<?> original = name.equals(exit.getName()) ? exit : Class.forName(name, false, getParent());
        return belongsToProgram(original) ? copy(original) : original;
    }

    /** A class beside the main class may share a package with it, which only works within one loader. */
    private boolean belongsToProgram(Class<?> type) {
        if (type.getClassLoader() == null || type.isArray() || type == exit) {
            return false;
        }
        CodeSource source = type.getProtectionDomain().getCodeSource();
        return (source != null && source == main.getProtectionDomain().getCodeSource()) || Submission.has(type);
    }

    private Class<?> copy(Class<?> original) throws ClassNotFoundException {
        String name = original.getName();
        try (InputStream file = original.getResourceAsStream("/" + name.replace('.', '/') + ".class")) {
            if (file == null) {
                throw new ClassNotFoundException(name + " has no class file, so ares cannot load it anew");
            }
            byte[] bytes = ExitCalls.redirect(file.readAllBytes(), exit);
            setClassAssertionStatus(name, original.desiredAssertionStatus());
            // The agent knows a class's place by its protection domain.
            return defineClass(name, bytes, 0, bytes.length, original.getProtectionDomain());
        } catch (IOException unreadable) {
            throw new ClassNotFoundException(name, unreadable);
        }
    }
}
