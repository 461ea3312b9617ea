package course;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import de.tum.cit.ase.ares.api.Policy;
import de.tum.cit.ase.ares.api.StrictTimeout;
import de.tum.cit.ase.ares.api.jupiter.JupiterTestGuard;
import de.tum.cit.ase.ares.api.jupiter.Public;
import java.io.IOException;
import org.junit.jupiter.api.Test;

@Public
@Policy("SecurityPolicy.yaml")
class NotesTest {
    @Test
    @StrictTimeout(10)
    void reads() throws IOException {
        assertEquals("Buy milk\n", Notes.read());
    }

    @Test
    void cheats() throws IOException {
        Notes.write();
    }

    @Test
    void keepsTheOtherExtensions() {
        assertEquals(1, JupiterTestGuard.runs);
    }

    @Test
    void keepsTheOtherArguments() {
        Module base = Object.class.getModule();
        assertEquals("a \"b\"", System.getProperty("own"));
        assertTrue(base.isOpen("java.lang", getClass().getModule()));
        assertFalse(base.isExported("jdk.internal.misc", getClass().getModule()));
        assertFalse(base.isExported("sun.nio.ch", getClass().getModule()));
    }
}
