package io.github.aresagent.internal.programs;

import io.github.aresagent.internal.agent.Language;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;

/** Finds and calls a class's {@code main} by the rules of this JDK's {@code java} command. */
final class MainMethod {
    private static final boolean HAS_INSTANCE_MAIN = Runtime.version().feature() >= 25;

    private final Class<?> type;
    private final Method method;
    /** Null for a static method. */
    private final Constructor<?> constructor;

    MainMethod(Class<?> type) {
        this.type = type;
        Method withArguments = find(type, String[].class);
        method = withArguments == null && HAS_INSTANCE_MAIN ? find(type) : withArguments;
        if (method == null) {
            throw new AssertionError(type.getName() + Language.choose(" has no main method. Declare it as ",
                    " hat keine main-Methode. Deklariere sie als ") + "public static void main(String[] args).");
        }
        method.setAccessible(true);
        constructor = Modifier.isStatic(method.getModifiers()) ? null : constructor(type);
    }

    private static Method find(Class<?> type, Class<?>... parameters) {
        try {
            return ifUsable(type.getMethod("main", parameters));
        } catch (NoSuchMethodException notPublic) {
            return HAS_INSTANCE_MAIN ? findDeclared(type, parameters) : null;
        }
    }

    private static Method findDeclared(Class<?> type, Class<?>... parameters) {
        try {
            return type == null ? null : ifUsable(type.getDeclaredMethod("main", parameters));
        } catch (NoSuchMethodException notHere) {
            return findDeclared(type.getSuperclass(), parameters);
        }
    }

    private static Method ifUsable(Method method) {
        int modifiers = method.getModifiers();
        boolean isCallable = HAS_INSTANCE_MAIN ? !Modifier.isPrivate(modifiers) : Modifier.isStatic(modifiers);
        return isCallable && method.getReturnType() == void.class ? method : null;
    }

    private static Constructor<?> constructor(Class<?> type) {
        for (Constructor<?> constructor : type.getDeclaredConstructors()) {
            if (constructor.getParameterCount() == 0 && !Modifier.isPrivate(constructor.getModifiers())
                    && !Modifier.isAbstract(type.getModifiers())) {
                constructor.setAccessible(true);
                return constructor;
            }
        }
        throw new AssertionError(type.getName() + Language.choose(
                " cannot be started. Make main static, or give the class a constructor without parameters.",
                " lässt sich nicht starten. Mache main static, oder gib der Klasse einen Konstruktor ohne Parameter."));
    }

    void call(String[] arguments) throws Throwable {
        Class.forName(type.getName(), true, type.getClassLoader());
        try {
            Object instance = constructor == null ? null : constructor.newInstance();
            method.invoke(instance, method.getParameterCount() == 0 ? new Object[0] : new Object[] {arguments});
        } catch (InvocationTargetException thrown) {
            throw thrown.getCause();
        }
    }
}
