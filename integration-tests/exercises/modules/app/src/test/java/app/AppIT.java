package app;

import io.github.aresagent.Ares;
import library.Library;
import org.junit.jupiter.api.Test;

class AppIT {
    @Test
    void supervisesBothJars() {
        Ares.assertDenied(App::write);
        Ares.assertDenied(Library::write);
    }

    @Test
    void sleeps() throws InterruptedException {
        App.sleep();
    }
}
