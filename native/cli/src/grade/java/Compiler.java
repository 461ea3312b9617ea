import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.ImportTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TaskEvent;
import com.sun.source.util.TaskListener;
import com.sun.source.util.TreePathScanner;
import com.sun.source.util.Trees;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.lang.model.element.Element;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.PackageElement;
import javax.lang.model.element.TypeElement;
import javax.lang.model.util.Elements;
import javax.tools.Diagnostic;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;

/**
 * Compiles one request after another, since a warm javac is many times as quick. A line has URL-encoded fields.
 *
 * <p>No code of a submission runs here: javac looks for processors and plug-ins on the processor path alone.
 */
public final class Compiler {
    private static final PrintStream ANSWERS = System.out;
    private static final JavaCompiler JAVAC = ToolProvider.getSystemJavaCompiler();

    private Compiler() {
    }

    /** Serves until the input ends. */
    public static void main(String[] none) throws IOException {
        System.setOut(System.err);
        var requests = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        for (String line = requests.readLine(); line != null; line = requests.readLine()) {
            compile(Stream.of(line.split(" ")).map(field -> URLDecoder.decode(field, UTF_8)).toList());
            say("done");
        }
    }

    private static void say(Object... fields) {
        ANSWERS.println(Stream.of(fields).map(it -> URLEncoder.encode(String.valueOf(it), UTF_8))
                .collect(Collectors.joining(" ")));
    }

    private static List<String> values(List<String> request, String key) {
        return request.stream().filter(it -> it.startsWith(key + "="))
                .map(it -> it.substring(key.length() + 1)).toList();
    }

    private static List<Path> paths(List<String> request, String key) {
        return values(request, key).stream().map(Path::of).toList();
    }

    private static void compile(List<String> request) throws IOException {
        Charset encoding = Charset.forName(values(request, "encoding").get(0));
        try (var files = JAVAC.getStandardFileManager(null, Locale.ROOT, encoding)) {
            files.setLocationFromPaths(StandardLocation.CLASS_OUTPUT, paths(request, "output"));
            files.setLocationFromPaths(StandardLocation.CLASS_PATH, paths(request, "library"));
            files.setLocationFromPaths(StandardLocation.ANNOTATION_PROCESSOR_PATH, paths(request, "processor"));
            files.setLocationFromPaths(StandardLocation.SOURCE_PATH, List.of());
            var sources = paths(request, "source").stream().map(file -> source(file, encoding)).toList();
            JavacTask task;
            try {
                List<String> options = values(request, "option");
                task = (JavacTask) JAVAC.getTask(null, files, Compiler::report, options, null, sources);
            } catch (IllegalArgumentException badOption) {
                say("unusable", badOption.getMessage());
                return;
            }
            for (Path submission : paths(request, "submission")) {
                task.addTaskListener(new Contest(task, files, submission, values(request, "reserved")));
            }
            if (!task.call()) {
                say("failed");
            }
        }
    }

    /** A byte order mark, or a comment in another encoding, costs no points. */
    private static JavaFileObject source(Path file, Charset encoding) {
        return new SimpleJavaFileObject(file.toUri(), JavaFileObject.Kind.SOURCE) {
            @Override
            public CharSequence getCharContent(boolean ignoresErrors) throws IOException {
                return new String(Files.readAllBytes(file), encoding).replaceFirst("^\uFEFF", "");
            }
        };
    }

    private static void report(Diagnostic<? extends JavaFileObject> it) {
        String file = it.getSource() == null ? "" : it.getSource().getName();
        String kind = it.getKind() == Diagnostic.Kind.ERROR ? "error" : "warning";
        say(kind, file, it.getLineNumber(), it.getMessage(Locale.ROOT));
    }

    /**
     * Finds the names in the tests that lead to the submission, though they could mean something else. A class
     * {@code Assertions} in the tests' package wins over {@code import org.junit.jupiter.api.*}, and can pass them all.
     */
    private static final class Contest extends TreePathScanner<Void, Void> implements TaskListener {
        private final JavacTask task;
        private final StandardJavaFileManager files;
        private final Path submission;
        private final Set<String> declared = new HashSet<>();
        /** The tests' own classes, also those that are not compiled this time. */
        private final Set<String> reserved;

        Contest(JavacTask task, StandardJavaFileManager files, Path submission, List<String> reserved) {
            this.task = task;
            this.files = files;
            this.submission = submission;
            this.reserved = new HashSet<>(reserved);
        }

        @Override
        public void finished(TaskEvent event) {
            if (event.getKind() == TaskEvent.Kind.PARSE) {
                for (var declaration : event.getCompilationUnit().getTypeDecls()) {
                    if (declaration instanceof ClassTree type) {
                        String name = within(event.getCompilationUnit(), type.getSimpleName());
                        declared.add(name);
                        say("declared", name);
                    }
                }
            } else if (event.getKind() == TaskEvent.Kind.ANALYZE) {
                var path = Trees.instance(task).getPath(event.getTypeElement());
                if (path != null) {
                    scan(path, null);
                }
            }
        }

        @Override
        public Void visitIdentifier(IdentifierTree name, Void none) {
            Element meant = Trees.instance(task).getElement(getCurrentPath());
            if (meant != null && isSubmitted(meant) && hasRival(meant, getCurrentPath().getCompilationUnit())) {
                say("contested", name.getName());
            }
            return null;
        }

        private boolean isSubmitted(Element element) {
            Element outermost = element;
            while (outermost.getEnclosingElement() != null
                    && !(outermost.getEnclosingElement() instanceof PackageElement)) {
                outermost = outermost.getEnclosingElement();
            }
            return outermost instanceof TypeElement type && isSubmitted(type.getQualifiedName().toString());
        }

        /** The submission may have a class of the same name as a trusted one, and the trusted one then counts. */
        private boolean isSubmitted(String type) {
            String file = type.replace('.', '/') + ".class";
            try {
                return Files.exists(submission.resolve(file)) && !declared.contains(type)
                        && ClassLoader.getPlatformClassLoader().getResource(file) == null
                        && files.asPath(files.getFileForInput(StandardLocation.CLASS_PATH, "", file))
                                .equals(submission.resolve(file));
            } catch (IOException cause) {
                throw new UncheckedIOException(cause);
            }
        }

        private static String within(CompilationUnitTree unit, CharSequence name) {
            return (unit.getPackageName() == null ? "" : unit.getPackageName() + ".") + name;
        }

        private boolean hasRival(Element meant, CompilationUnitTree unit) {
            Elements elements = task.getElements();
            String name = meant.getSimpleName().toString();
            if (meant instanceof TypeElement type && reserved.contains(type.getQualifiedName().toString())) {
                return true;
            }
            List<Element> rivals = new ArrayList<>();
            rivals.add(elements.getTypeElement("java.lang." + name));
            rivals.add(elements.getTypeElement(within(unit, name)));
            for (ImportTree line : unit.getImports()) {
                if (line.getQualifiedIdentifier() instanceof MemberSelectTree imported
                        && List.of("*", name).contains(imported.getIdentifier().toString())) {
                    String from = imported.getExpression().toString();
                    rivals.add(elements.getTypeElement(from + "." + name));
                    TypeElement owner = line.isStatic() ? elements.getTypeElement(from) : null;
                    if (owner != null) {
                        elements.getAllMembers(owner).stream().filter(it -> it.getSimpleName().contentEquals(name))
                                .filter(it -> it.getModifiers().contains(Modifier.STATIC))
                                .forEach(rivals::add);
                    }
                }
            }
            // A class or field `org` comes before the package in `org.junit.Assert.fail()`.
            for (var path = getCurrentPath().getParentPath(); path.getLeaf() instanceof MemberSelectTree dotted;
                    path = path.getParentPath()) {
                rivals.add(elements.getTypeElement(dotted.toString()));
            }
            return rivals.stream().anyMatch(rival -> rival != null && !isSubmitted(rival));
        }
    }
}
