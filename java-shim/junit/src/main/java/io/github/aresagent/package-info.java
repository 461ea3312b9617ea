/**
 * The ares agent's side of a JUnit run. With this jar on the test class path, a denial fails the test in which it
 * happened, a time limit ends runaway code, and nothing that a test's supervised code left behind reaches the next.
 *
 * <p>Tests use {@link io.github.aresagent.Ares}, {@link io.github.aresagent.WithPolicy} and
 * {@link io.github.aresagent.TimeLimit}. The other public classes are found by JUnit and jqwik. The packages under
 * {@code internal} are no API, and the agent keeps supervised code out of them.
 */
package io.github.aresagent;
