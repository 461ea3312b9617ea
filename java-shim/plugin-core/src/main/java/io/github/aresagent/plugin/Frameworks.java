package io.github.aresagent.plugin;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** Finds the test frameworks at which the tests' JVM would stop, so that a build does not claim to guard them. */
final class Frameworks {
    private static final List<String> RUNNERS =
            List.of("org/testng/TestRunner.class", "org/scalatest/tools/SuiteRunner.class");
    private static final String ENGINES = "META-INF/services/org.junit.platform.engine.TestEngine";
    private static final List<String> SUPPORTED = List.of("org.junit.jupiter.", "org.junit.vintage.",
            "org.junit.platform.", "net.jqwik.", "com.tngtech.archunit.");

    private Frameworks() {
    }

    /** The names of their jars. */
    static List<String> unsupportedIn(Collection<File> classPath) {
        return classPath.stream().filter(Frameworks::isUnsupported).map(File::getName).toList();
    }

    private static boolean isUnsupported(File entry) {
        try (ZipFile jar = new ZipFile(entry)) {
            ZipEntry engines = jar.getEntry(ENGINES);
            String listed = engines == null ? "" : new String(jar.getInputStream(engines).readAllBytes(), UTF_8);
            return RUNNERS.stream().anyMatch(runner -> jar.getEntry(runner) != null) || listed.lines()
                    .map(line -> line.replaceFirst("#.*", "").strip())
                    .anyMatch(engine -> !engine.isEmpty() && SUPPORTED.stream().noneMatch(engine::startsWith));
        } catch (IOException noJar) {
            return false;
        }
    }
}
