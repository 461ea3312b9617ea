package io.github.aresagent.internal.terms;

import io.github.aresagent.internal.agent.Submission;
import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Member;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The annotations that bear on a test, nearest first. They are found by name, so Ares need not be there. */
final class Annotations {
    private final List<List<Annotation>> levels = new ArrayList<>();
    /** Those that stand on supervised code, or come from it. */
    private final List<Annotation> supervised = new ArrayList<>();
    private final Set<AnnotatedElement> visited = new HashSet<>();
    private final Set<AnnotatedElement> visitedFromSupervised = new HashSet<>();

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
        List<Annotation> level = new ArrayList<>();
        List<Annotation> ofSupervised = new ArrayList<>();
        (isSupervised(element) ? ofSupervised : level).addAll(declaredOn(element));
        addComposed(level, ofSupervised, visited);
        addComposed(ofSupervised, ofSupervised, visitedFromSupervised);
        levels.add(level);
        supervised.addAll(ofSupervised);
        if (element instanceof Class<?> type) {
            for (Class<?> implemented : type.getInterfaces()) {
                addWithSupertypes(implemented);
            }
            addWithSupertypes(type.getSuperclass());
        }
    }

    private static void addComposed(List<Annotation> level, List<Annotation> ofSupervised, Set<AnnotatedElement> seen) {
        for (int index = 0; index < level.size(); index++) {
            Class<? extends Annotation> type = level.get(index).annotationType();
            boolean mayBeComposed = !type.getName().startsWith("java.") && !type.getName().startsWith("org.junit.");
            if (mayBeComposed && seen.add(type)) {
                (isSupervised(type) ? ofSupervised : level).addAll(declaredOn(type));
            }
        }
    }

    /** With those that Ares 1's containers hold in place of the containers. */
    private static List<Annotation> declaredOn(AnnotatedElement element) {
        List<Annotation> declared = new ArrayList<>();
        for (Annotation annotation : element.getDeclaredAnnotations()) {
            String name = annotation.annotationType().getName();
            boolean isContainer = false;
            for (String repeatable : Ares1Policy.REPEATABLE) {
                isContainer |= name.equals(repeatable + "s") || name.equals(repeatable + "es");
            }
            declared.addAll(isContainer ? List.of(attribute(annotation, "value", Annotation[].class))
                    : List.of(annotation));
        }
        return declared;
    }

    static boolean isSupervised(AnnotatedElement element) {
        return element instanceof Member member ? Submission.has(member.getDeclaringClass())
                : element instanceof Class<?> type && Submission.has(type);
    }

    /** All of supervised code's annotations that have one of these names. */
    List<Annotation> ofSupervisedCode(String... names) {
        return named(supervised, names);
    }

    /** The same for trusted code. */
    List<Annotation> ofTrustedCode(String... names) {
        List<Annotation> named = new ArrayList<>();
        for (List<Annotation> level : levels) {
            named.addAll(named(level, names));
        }
        return named;
    }

    private static List<Annotation> named(List<Annotation> annotations, String[] names) {
        List<Annotation> named = new ArrayList<>();
        for (Annotation annotation : annotations) {
            if (List.of(names).contains(annotation.annotationType().getName())) {
                named.add(annotation);
            }
        }
        return named;
    }

    /** Trusted code's nearest annotation that has one of these names, or null. On one element the first name wins. */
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
