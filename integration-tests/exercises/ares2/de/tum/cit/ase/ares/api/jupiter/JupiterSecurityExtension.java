package de.tum.cit.ase.ares.api.jupiter;

import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Stands in for the static analysis, which must not run. */
public final class JupiterSecurityExtension implements BeforeAllCallback {
    @Override
    public void beforeAll(ExtensionContext context) {
        throw new IllegalStateException("Ares 2's static analysis has run");
    }
}
