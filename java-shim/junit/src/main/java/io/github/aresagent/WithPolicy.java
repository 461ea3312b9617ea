package io.github.aresagent;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Runs a test, or a class's tests, under another policy than the one on the command line. The nearest annotation
 * wins, and nothing is merged. Who is supervised stays as the JVM's starting policy says.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.TYPE})
public @interface WithPolicy {
    /**
     * The policy.
     *
     * @return a file in any of the agent's formats, relative to the working directory; left out, the starting policy
     */
    String value() default "";
}
