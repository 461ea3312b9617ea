/** What a step throws, and what a student is told of it. */
package io.github.aresagent.internal.failures;
