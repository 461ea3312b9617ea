package de.tum.cit.ase.ares.api.jupiter;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

@Retention(RetentionPolicy.RUNTIME)
@JupiterAresTest
public @interface Public {
}
