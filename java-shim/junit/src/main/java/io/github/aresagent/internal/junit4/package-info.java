/** What the agent has JUnit 4 call, under any runner. Unlike Jupiter, it has no place for an extension. */
package io.github.aresagent.internal.junit4;
