package io.github.aresagent;

import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The annotations that bear on a test, nearest first. They are found by name, so Ares 2 need not be there. */
final class Annotations {
    private final List<List<Annotation>> levels = new ArrayList<>();
    private final Set<AnnotatedElement> visited = new HashSet<>();

    /** Takes the elements nearest first. A class stands for itself, its supertypes and then its enclosing classes. */
    Annotations(List<? extends AnnotatedElement> elements) {
        for (AnnotatedElement element : elements) {
            addWithSupertypes(element);
        }
        for (AnnotatedElement element : elements) {
            if (element instanceof Class<?> type) {
                for (Class<?> outer = type.getEnclosingClass(); outer != null; outer = outer.getEnclosingClass()) {
                    addWithSupertypes(outer);
                }
            }
        }
    }

    private void addWithSupertypes(AnnotatedElement element) {
        if (element == null || element == Object.class || !visited.add(element)) {
            return;
        }
        List<Annotation> level = new ArrayList<>(List.of(element.getDeclaredAnnotations()));
        for (int index = 0; index < level.size(); index++) {
            Class<? extends Annotation> type = level.get(index).annotationType();
            boolean mayBeComposed = !type.getName().startsWith("java.") && !type.getName().startsWith("org.junit.");
            if (mayBeComposed && visited.add(type)) {
                level.addAll(List.of(type.getDeclaredAnnotations()));
            }
        }
        levels.add(level);
        if (element instanceof Class<?> type) {
            for (Class<?> implemented : type.getInterfaces()) {
                addWithSupertypes(implemented);
            }
            addWithSupertypes(type.getSuperclass());
        }
    }

    /** The nearest annotation that has one of these names, or null. On one element the earlier name wins. */
    Annotation nearest(String... names) {
        for (List<Annotation> level : levels) {
            for (String name : names) {
                for (Annotation annotation : level) {
                    if (annotation.annotationType().getName().equals(name)) {
                        return annotation;
                    }
                }
            }
        }
        return null;
    }

    /** An attribute of an annotation whose type this jar may not know. */
    static <T> T attribute(Annotation annotation, String name, Class<T> type) {
        try {
            return type.cast(annotation.annotationType().getMethod(name).invoke(annotation));
        } catch (ReflectiveOperationException unreadable) {
            throw new IllegalArgumentException("Cannot read the attribute " + name + " of " + annotation, unreadable);
        }
    }
}
