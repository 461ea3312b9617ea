package io.github.aresagent;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.util.concurrent.TimeUnit;

/**
 * Limits the time of a test, or of each of a class's tests, in place of the policy's {@code timeout}. The nearest
 * annotation wins. The constructor and each set-up and tear-down method get the same time again.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.TYPE})
public @interface TimeLimit {
    /**
     * The limit.
     *
     * @return a number of {@link #unit}s; 0 for no limit
     */
    long value();

    /**
     * The limit's unit.
     *
     * @return seconds, unless it is given
     */
    TimeUnit unit() default TimeUnit.SECONDS;
}
