package h2;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;

/** Asks the database. */
public final class Library {
    private Library() {
    }

    public static String newestTitle(Connection database, String author) throws SQLException {
        String query = "SELECT title FROM books WHERE author = ? ORDER BY published DESC";
        try (PreparedStatement statement = database.prepareStatement(query)) {
            statement.setString(1, author);
            try (ResultSet rows = statement.executeQuery()) {
                return rows.next() ? rows.getString(1) : null;
            }
        }
    }
}
