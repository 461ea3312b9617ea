/** Runs tests within their terms, for any framework. */
package io.github.aresagent.internal.runs;
