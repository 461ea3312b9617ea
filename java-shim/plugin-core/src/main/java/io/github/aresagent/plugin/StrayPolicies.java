package io.github.aresagent.plugin;

import java.io.File;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Files that were meant to be the policy, and have a wrong name or lie in a wrong place. */
final class StrayPolicies {
    private static final Pattern NAME =
            Pattern.compile("(?i)\\.?(ares[-_.]?)?polic(y|ies) ?(\\(\\d+\\))?(\\.ya?ml|\\.yam)+(\\.txt)?\\s*");
    private static final List<String> PLACES = List.of("", ".mvn", "config", "gradle", "src", "src/main/resources",
            "src/test", "src/test/java", "src/test/resources", "test", "test/resources", "tests");

    private StrayPolicies() {
    }

    /** The first one in or below these projects' folders. */
    static Optional<File> in(List<File> projects) {
        return projects.stream()
                .flatMap(project -> PLACES.stream().map(place -> project.toPath().resolve(place).toFile().listFiles()))
                .filter(Objects::nonNull)
                .flatMap(files -> Stream.of(files).sorted())
                .filter(file -> NAME.matcher(file.getName()).matches())
                .findFirst();
    }
}
