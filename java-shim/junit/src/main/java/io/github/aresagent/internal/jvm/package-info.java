/** What tests share in one JVM: its heap, its settings and its standard streams. */
package io.github.aresagent.internal.jvm;
