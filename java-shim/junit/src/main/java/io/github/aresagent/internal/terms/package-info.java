/** What a test's annotations and policy ask for. */
package io.github.aresagent.internal.terms;
