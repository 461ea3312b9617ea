package exercise;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

/** Plain JUnit tests. They need no annotation to be guarded. */
class GreeterTest {
    @Test
    void greets() {
        assertEquals("Hello, Ada!", Greeter.greet("Ada"));
    }
}
