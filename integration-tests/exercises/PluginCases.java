import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.aresagent.plugin.AgentOptions;
import io.github.aresagent.plugin.Guard;
import io.github.aresagent.plugin.Platform;
import io.github.aresagent.plugin.PolicyFile;
import io.github.aresagent.plugin.SetupException;
import io.github.aresagent.plugin.TestRun;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** Prints what the plugins make of each case, in an empty folder. */
public final class PluginCases {
    private static Path root;

    private PluginCases() {
    }

    public static void main(String[] arguments) throws IOException, SetupException {
        root = Path.of(arguments[0]);
        System.out.println("os.name: " + Platform.current());
        show("no policy on a laptop", Platform.LAPTOP, find(null), false, null, "");
        for (String line : List.of("timeout: 1m 30s # long", "timeout: \"500ms\"", "timeout: 2 minutes",
                "timeout: >-\n  1.5s", "apis: {hint: 'timeout: 1s'}", "# timeout: 1s", "timeout: unlimited",
                "timeout: ${env.LIMIT}", "{\"timeout\": \"2s\"}")) {
            onLaptop(line.replace("\n", "\\n"), line);
        }
        onLaptop("Ares 2", "regardingTheSupervisedCode: {theFollowingResourceAccessesArePermitted:"
                + " {regardingTimeouts: [{timeout: 700}, {timeout: 600}]}}");
        onLaptop("aopMode: ASPECTJ", "aopMode: ASPECTJ");
        onLaptop("timeout: [1s", "timeout: [1s");
        show("learning on a laptop", Platform.LAPTOP, find(null), true, null, "");

        show("named and missing", Platform.GUARDED, find("gone.yaml"), false, null, "");
        show("among the sources", Platform.GUARDED, write("src/p.yaml", ""), false, null, "");
        PolicyFile earlier = find(null);
        PolicyFile policy = write("policy.yaml", "");
        show("changed", Platform.GUARDED, earlier, false, null, "");
        show("an option in the name", Platform.GUARDED, write("p,mode=audit", ""), false, null, "");
        show("an option in the language", Platform.GUARDED, policy, false, "de,mode=audit", "");
        show("by hand too", Platform.GUARDED, policy, false, null, "-agentpath:/usr/lib/libares.so=policy.yaml");

        write("policy.yml", "timeout: 2s");
        show("both endings", Platform.LAPTOP, find(null), false, null, "");
        Files.delete(root.resolve("policy.yaml"));
        show("the short ending", Platform.LAPTOP, find(null), false, null, "");
        Files.delete(root.resolve("policy.yml"));
        for (String stray : List.of("Policy.yaml", "policy.yaml.txt", "src/test/resources/policy.yaml")) {
            write(stray, "");
            show("stray", Platform.GUARDED, find(null), false, null, "");
            Files.delete(root.resolve(stray));
        }
        PolicyFile withProperty = write("policy.yaml", "timeout: ${property.limit}");
        String given = outcome(Platform.GUARDED, withProperty, false, null, "-Dlimit=1s");
        System.out.println("a property in the policy: " + (given.contains("-agentpath") ? "it is given" : given));
        write("policy.yaml", "");

        String engines = "META-INF/services/org.junit.platform.engine.TestEngine";
        showClaim("jqwik.jar", engines, "# an engine\r\nnet.jqwik.engine.JqwikTestEngine\r\n", policy);
        showClaim("spock.jar", engines, "org.spockframework.runtime.SpockEngine", policy);
        showClaim("renamed.jar", "org/testng/TestRunner.class", "", policy);

        Path elsewhere = Files.createDirectory(root.resolve("elsewhere"));
        Files.move(root.resolve("out"), root.resolve("earlier"));
        Files.createSymbolicLink(root.resolve("out"), elsewhere);
        String outcome = outcome(Platform.GUARDED, policy, false, null, "");
        boolean isKeptOut = outcome.contains("-agentpath") && elsewhere.toFile().list().length == 0;
        System.out.println("a link as its folder: " + (isKeptOut ? "nothing is written there" : outcome));
    }

    private static void showClaim(String name, String entry, String text, PolicyFile policy)
            throws IOException, SetupException {
        try (ZipOutputStream jar = new ZipOutputStream(Files.newOutputStream(root.resolve(name)))) {
            jar.putNextEntry(new ZipEntry(entry));
            jar.write(text.getBytes(UTF_8));
        }
        List<String> said = new ArrayList<>();
        new Guard(Platform.GUARDED, policy, false, said::add, said::add).arguments(run(name, null, ""));
        System.out.println(name + ": " + said.toString().replaceFirst("ares [0-9.]+ ", "ares "));
    }

    private static void onLaptop(String name, String text) throws IOException {
        PolicyFile policy = write("policy.yaml", "\uFEFF# saved on Windows\r\n" + text + "\r\n");
        show(name, Platform.LAPTOP, policy, false, null, "");
    }

    private static PolicyFile find(String name) {
        return PolicyFile.find(name, List.of(root.toFile()), root.toFile());
    }

    private static PolicyFile write(String name, String text) throws IOException {
        Files.createDirectories(root.resolve(name).getParent());
        Files.writeString(root.resolve(name), text);
        return find(name);
    }

    private static void show(String name, Platform platform, PolicyFile policy, boolean isLearning, String language,
            String argument) {
        System.out.println(name + ": " + outcome(platform, policy, isLearning, language, argument));
    }

    private static TestRun run(String classPath, String language, String argument) {
        return new TestRun("test", root.resolve("out").toFile(), new File(System.getProperty("java.home"), "bin/java"),
                root.toFile(), List.of(argument), List.of(root.resolve(classPath).toFile()),
                List.of(root.resolve("classes").toFile()), List.of(root.resolve("src").toFile()), List.of(),
                AgentOptions.read(name -> name.equals("ares.lang") ? language : null));
    }

    private static String outcome(Platform platform, PolicyFile policy, boolean isLearning, String language,
            String argument) {
        TestRun run = run("classes", language, argument);
        List<String> warnings = new ArrayList<>();
        try {
            List<String> given = new Guard(platform, policy, isLearning, line -> { }, warnings::add).arguments(run);
            return given + (warnings.toString().contains("UNGUARDED") ? " after a notice" : "");
        } catch (SetupException cause) {
            return cause.getMessage().lines().findFirst().orElseThrow();
        }
    }
}
