package io.github.aresagent.maven;

import io.github.aresagent.plugin.SetupException;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import org.apache.maven.execution.MojoExecutionEvent;

/** The parameters of another plugin's goal, with all that the POM and the command line have set. Each is a field. */
record Parameters(MojoExecutionEvent goal) {
    /** Null if it is not set, or if this version of the goal has no such parameter. */
    Object get(String name) throws SetupException {
        try {
            Field field = field(mojo(), name);
            return field == null ? null : field.get(mojo());
        } catch (IllegalAccessException cause) {
            throw unknown(name);
        }
    }

    boolean isSet(String flag) throws SetupException {
        return Boolean.TRUE.equals(get(flag));
    }

    String text(String name) throws SetupException {
        Object value = get(name);
        return value == null ? "" : value.toString().strip();
    }

    List<String> list(String name) throws SetupException {
        List<String> items = new ArrayList<>();
        if (get(name) instanceof List<?> values) {
            values.forEach(value -> items.add(value == null ? "" : value.toString()));
        }
        return items;
    }

    void set(String name, Object value) throws SetupException {
        Field field = field(mojo(), name);
        if (field == null) {
            throw unknown(name);
        }
        try {
            field.set(mojo(), value);
        } catch (IllegalAccessException | IllegalArgumentException cause) {
            throw unknown(name);
        }
    }

    /** Whether the goal is written for Maven 4's own API. */
    boolean isOfMaven4() throws SetupException {
        return mojo() != goal.getMojo();
    }

    /** Maven 4 hands listeners a wrapper around a goal of its own API. */
    private Object mojo() throws SetupException {
        Field wrapped = field(goal.getMojo(), "mojoV4");
        try {
            return wrapped == null ? goal.getMojo() : wrapped.get(goal.getMojo());
        } catch (IllegalAccessException cause) {
            throw unknown("mojoV4");
        }
    }

    private static Field field(Object owner, String name) {
        for (Class<?> type = owner.getClass(); type != null; type = type.getSuperclass()) {
            for (Field field : type.getDeclaredFields()) {
                if (field.getName().equals(name) && field.trySetAccessible()) {
                    return field;
                }
            }
        }
        return null;
    }

    private SetupException unknown(String name) {
        return new SetupException("cannot guard " + goal.getExecution().getMojoDescriptor().getId()
                + ", whose parameter " + name + " is not as expected. Use another version of that plugin.");
    }
}
