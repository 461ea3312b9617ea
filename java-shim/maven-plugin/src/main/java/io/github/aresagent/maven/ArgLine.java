package io.github.aresagent.maven;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Surefire's {@code argLine}, which has two kinds of quotes and no escapes. */
final class ArgLine {
    private static final Pattern QUOTED = Pattern.compile("\"([^\"]*)\"|'([^']*)'");
    private static final Pattern WORD = Pattern.compile("(?:" + QUOTED + "|\\S)++");

    private ArgLine() {
    }

    static List<String> split(String line) {
        return WORD.matcher(line).results().map(word -> unquoted(word.group())).toList();
    }

    static String join(List<String> arguments) {
        return arguments.stream().map(it -> '"' + it.replace("\"", "\"'\"'\"") + '"').collect(Collectors.joining(" "));
    }

    private static String unquoted(String word) {
        return QUOTED.matcher(word)
                .replaceAll(part -> Matcher.quoteReplacement(part.group(part.group(1) == null ? 2 : 1)));
    }
}
