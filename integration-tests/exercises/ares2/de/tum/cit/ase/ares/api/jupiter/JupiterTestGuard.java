package de.tum.cit.ase.ares.api.jupiter;

import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Stands in for the extension that keeps deadlines. It must go on running. */
public final class JupiterTestGuard implements BeforeAllCallback {
    public static int runs;

    @Override
    public void beforeAll(ExtensionContext context) {
        runs++;
    }
}
