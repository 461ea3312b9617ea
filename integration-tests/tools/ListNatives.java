import java.io.IOException;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.net.URI;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Prints the class, name and descriptor of each native method of this JDK, outside its desktop and its compilers. */
public final class ListNatives {
    private static final List<String> MODULES = List.of(
            "java.base", "java.instrument", "java.prefs", "java.security.jgss", "java.smartcardio", "jdk.attach",
            "jdk.crypto.cryptoki", "jdk.management", "jdk.net", "jdk.sctp");

    private ListNatives() {}

    public static void main(String[] arguments) throws IOException, ClassNotFoundException {
        for (String module : MODULES) {
            Path root = FileSystems.getFileSystem(URI.create("jrt:/")).getPath("/modules", module);
            try (Stream<Path> files = Files.walk(root)) {
                for (String file : files.map(root::relativize).map(Path::toString).toList()) {
                    if (file.endsWith(".class") && file.contains("/")) {
                        print(file.substring(0, file.length() - ".class".length()));
                    }
                }
            }
        }
    }

    private static void print(String name) throws ClassNotFoundException {
        Class<?> type = Class.forName(name.replace('/', '.'), false, ClassLoader.getSystemClassLoader());
        for (Method method : type.getDeclaredMethods()) {
            if (Modifier.isNative(method.getModifiers())) {
                MethodType signature = MethodType.methodType(method.getReturnType(), method.getParameterTypes());
                System.out.println(name + " " + method.getName() + " " + signature.toMethodDescriptorString());
            }
        }
    }
}
