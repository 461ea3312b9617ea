/** Console programs, each with its own classes, threads and streams. */
package io.github.aresagent.internal.programs;
