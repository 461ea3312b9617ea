package app;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.github.aresagent.Ares;
import io.github.aresagent.TimeLimit;
import library.Library;
import org.junit.jupiter.api.Test;
import org.mockito.Mockito;

class AppTest {
    @Test
    void supervisesItsOwnModule() {
        Ares.assertDenied(App::write);
    }

    @Test
    void supervisesTheOtherModule() {
        Ares.assertDenied(Library::write);
    }

    @Test
    void keepsTheBuildsArguments() {
        assertEquals("a b", System.getProperty("own"));
    }

    /** Mockito's start can take most of the default limit on a busy machine. */
    @Test
    @TimeLimit(120)
    void mocks() {
        App app = Mockito.mock(App.class);
        Mockito.when(app.name()).thenReturn("mock");
        assertEquals("mock", app.name());
    }
}
