/**
 * Lets a host run its plugins and scripts in the sandboxes of an ares policy. Start at {@link Sandbox} and {@link Host}.
 *
 * <p>Without the agent, each call throws an {@link IllegalStateException} that says how to add it. Supervised code gets a
 * {@link SecurityException}.
 */
package io.github.aresagent.host;
