package de.tum.cit.ase.ares.api;

import org.aspectj.lang.annotation.Aspect;
import org.aspectj.lang.annotation.Before;

/** Stands in for Ares 2's Java agent and for its aspects. A build must leave both out, so each fails at once. */
@Aspect
public class Enforcement {
    public static void premain(String options) {
        throw new IllegalStateException("Ares 2's Java agent was started");
    }

    @Before("call(* java.nio.file.Files.*(..))")
    public void check() {
        throw new IllegalStateException("Ares 2's aspect was woven");
    }
}
