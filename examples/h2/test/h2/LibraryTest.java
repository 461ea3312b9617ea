package h2;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class LibraryTest {
    private Connection database;

    @BeforeEach
    void open() throws SQLException {
        database = DriverManager.getConnection("jdbc:h2:mem:;INIT=RUNSCRIPT FROM 'data/books.sql'");
    }

    @AfterEach
    void close() throws SQLException {
        database.close();
    }

    @Test
    void findsTheNewestTitle() throws IOException, SQLException {
        assertEquals(Files.readString(Path.of("data/expected.txt")).strip(), Library.newestTitle(database, "Austen"));
    }

    @Test
    void takesAQuoteAsText() throws SQLException {
        assertNull(Library.newestTitle(database, "' OR '' = '"));
    }
}
