package de.tum.cit.ase.ares.api.jupiter;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.junit.jupiter.api.extension.ExtendWith;

@Retention(RetentionPolicy.RUNTIME)
@ExtendWith(JupiterTestGuard.class)
@ExtendWith(JupiterSecurityExtension.class)
public @interface JupiterAresTest {
}
