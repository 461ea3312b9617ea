package io.github.aresagent.internal.terms;

import io.github.aresagent.internal.agent.Agent;
import io.github.aresagent.internal.agent.Submission;
import java.lang.annotation.Annotation;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;

/** Says what Ares 1's annotations permit and forbid, in the native format. */
final class Ares1Policy {
    static final String PACKAGE = "de.tum.in.test.api.";
    /** These add up. Each has a container as well, which {@link Annotations} opens. */
    static final String[] REPEATABLE = {PACKAGE + "WhitelistPath", PACKAGE + "BlacklistPath",
        PACKAGE + "WhitelistPackage", PACKAGE + "BlacklistPackage", PACKAGE + "WhitelistClass",
        PACKAGE + "AddTrustedPackage"};
    /** Of each of these, the nearest counts. */
    static final String[] SINGLE = {PACKAGE + "AllowThreads", PACKAGE + "AllowLocalPort"};

    private static final int LAST_PORT = 0xFFFF;

    /** Values as they are written in YAML, by section and key. */
    private final Map<String, Map<String, Set<String>>> sections = new LinkedHashMap<>();
    /** Why the policy does not say what the annotations do. */
    private final Set<String> gaps = new LinkedHashSet<>();

    private Ares1Policy() {
    }

    /** The policy that has these annotations' rules as well. Throws with what to write if no rule says the same. */
    static int addTo(int policy, List<Annotation> annotations) {
        Ares1Policy rules = new Ares1Policy();
        annotations.forEach(rules::read);
        if (!rules.gaps.isEmpty()) {
            throw new IllegalArgumentException("it has annotations of Ares 1 that cannot be read as they are. "
                    + String.join(" ", rules.gaps) + " Remove those, and write what they meant into the policy"
                    + (rules.sections.isEmpty() ? "." : ". For all of the test's annotations, the nearest is: "
                            + rules.yaml(false)));
        }
        return rules.sections.isEmpty() ? policy : Agent.extended(policy, rules.yaml(true));
    }

    private void read(Annotation annotation) {
        String name = annotation.annotationType().getSimpleName();
        switch (name) {
            case "WhitelistPath", "BlacklistPath" -> readPaths(annotation, name);
            case "AllowThreads" ->
                values("threads", "max").add(Annotations.attribute(annotation, "maxActiveCount", Integer.class) + "");
            case "AllowLocalPort" -> readPorts(annotation);
            case "WhitelistClass" -> readClasses(annotation);
            case "AddTrustedPackage" -> readPackages(annotation, "supervise", "except",
                    "is needless outside the submission, and within it belongs in the command line's policy.");
            default -> readPackages(annotation, "apis", name.equals("BlacklistPackage") ? "deny" : "allow",
                    "is a matter for the section apis, where a package includes its subpackages.");
        }
    }

    private void readPaths(Annotation annotation, String name) {
        String type = Annotations.attribute(annotation, "type", Enum.class).name();
        String level = Annotations.attribute(annotation, "level", Enum.class).name();
        boolean isDeny = name.equals("BlacklistPath");
        for (String value : Annotations.attribute(annotation, "value", String[].class)) {
            String shown = "@" + name + "(" + quoted(value) + ") ";
            String path = type.equals("STARTS_WITH") || type.equals("EXACT") ? value
                    : type.startsWith("GLOB") ? globbed(value, type.equals("GLOB_ABSOLUTE")) : null;
            if (path == null || path.contains("${") || path.contains("*")) {
                gaps.add(shown + "is a pattern, and a rule's patterns mean something else.");
                continue;
            }
            if (!type.equals("STARTS_WITH") && !value.endsWith("**") && isFolder(path)) {
                gaps.add(shown + "means a folder without its contents, and a rule covers them.");
            } else if (isDeny && !level.equals("READ")) {
                gaps.add(shown + "leaves reading allowed, and deny does not.");
            } else if (level.equals("EXECUTE")) {
                gaps.add(shown + "allows commands, which the section commands must name.");
            }
            values("files", isDeny ? "deny" : level.startsWith("READ") ? "read" : "write")
                    .add(quoted(path.isEmpty() ? "." : path));
        }
    }

    /** The file or the whole folder that a glob names, or null. */
    private static String globbed(String glob, boolean isAbsolute) {
        String path = glob.endsWith("/**") ? glob.substring(0, glob.length() - 2) : glob;
        boolean isPlain = path.chars().noneMatch(character -> "*?[{\\".indexOf(character) >= 0);
        return isPlain && path.startsWith("/") == isAbsolute ? path : null;
    }

    private static boolean isFolder(String path) {
        try {
            return Files.isDirectory(Path.of(path));
        } catch (InvalidPathException whichThePolicyRefuses) {
            return false;
        }
    }

    private void readPorts(Annotation annotation) {
        List<String> ports = new ArrayList<>();
        for (int port : Annotations.attribute(annotation, "value", int[].class)) {
            ports.add(port == 0 ? "*" : Integer.toString(port));
        }
        int above = Annotations.attribute(annotation, "allowPortsAbove", Integer.class);
        boolean isEveryPort = above <= 0 && Annotations.attribute(annotation, "exclude", int[].class).length == 0;
        if (!isEveryPort && (above < LAST_PORT || ports.contains("*"))) {
            gaps.add("@AllowLocalPort names a range or a port that the system chooses, which only * covers.");
        }
        if (above < LAST_PORT) {
            ports.add(above <= 0 ? "*" : (above + 1) + "-" + LAST_PORT);
        }
        for (String port : ports) {
            values("network", "connect").add(quoted("localhost:" + port));
            values("network", "listen").addAll(List.of(quoted("localhost:" + port), quoted("0.0.0.0:" + port)));
        }
    }

    /** A class outside the submission is trusted already. */
    private void readClasses(Annotation annotation) {
        for (Class<?> type : Annotations.attribute(annotation, "value", Class[].class)) {
            if (Submission.has(type)) {
                gaps.add("@WhitelistClass names a supervised class, which only the command line's policy can change.");
                values("supervise", "except").add(quoted(type.getName()));
            }
        }
    }

    private void readPackages(Annotation annotation, String section, String key, String gap) {
        for (String pattern : Annotations.attribute(annotation, "value", String[].class)) {
            gaps.add("@" + annotation.annotationType().getSimpleName() + "(" + quoted(pattern) + ") " + gap);
            String name = pattern.replaceFirst("\\.?\\*+$", "");
            if (!name.isEmpty() && !name.contains("*")) {
                values(section, key).add(quoted(name));
            }
        }
    }

    private Collection<String> values(String section, String key) {
        return sections.computeIfAbsent(section, it -> new LinkedHashMap<>())
                .computeIfAbsent(key, it -> new LinkedHashSet<>());
    }

    /** In one line, since a message has only one. To the agent, no word on threads would mean a limit of 0. */
    private String yaml(boolean isForAgent) {
        StringJoiner all = new StringJoiner(", ", "{", "}");
        if (isForAgent && !sections.containsKey("threads")) {
            all.add("threads: allow");
        }
        sections.forEach((section, keys) -> {
            StringJoiner entries = new StringJoiner(", ", section + ": {", "}");
            keys.forEach((key, values) -> entries.add(key + ": "
                    + (key.equals("max") ? values.iterator().next() : "[" + String.join(", ", values) + "]")));
            all.add(entries.toString());
        });
        return all.toString();
    }

    private static String quoted(String text) {
        StringBuilder quoted = new StringBuilder("\"");
        for (char character : text.toCharArray()) {
            boolean isHidden = Character.isISOControl(character) || character == '\u2028' || character == '\u2029';
            quoted.append(isHidden ? String.format("\\u%04x", (int) character)
                    : character == '"' || character == '\\' ? "\\" + character : String.valueOf(character));
        }
        return quoted.append('"').toString();
    }
}
