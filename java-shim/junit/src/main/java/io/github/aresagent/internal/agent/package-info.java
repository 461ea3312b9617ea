/** The agent's natives, and what they answer. */
package io.github.aresagent.internal.agent;
