/** What is particular to the JUnit Platform. */
package io.github.aresagent.internal.platform;
