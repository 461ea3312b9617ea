package io.github.aresagent.host;

/**
 * Something that supervised code has tried, in the words of the audit log. That code has chosen much of the text.
 *
 * @param sandbox the name of the sandbox that may not
 * @param kind such as {@code file} or {@code network}
 * @param action such as {@code read} or {@code connect}
 * @param target the file, endpoint or command
 * @param offender the supervised method, as {@code class.method}
 * @param enforced false under {@code mode=audit}, where the call went ahead
 * @param missed how many denials this listener was too slow for, since the last that it heard of
 */
public record Denial(String sandbox, String kind, String action, String target, String offender, boolean enforced,
        long missed) {
}
