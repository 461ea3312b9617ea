package org.example.text;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Plain JUnit tests: they need no annotation to be guarded. */
class TextTest {
    @Test
    void splitsWords() {
        assertEquals(List.of("to", "be"), Text.words(" to  be "));
    }

    @Test
    void reverses() {
        assertEquals("live", Text.reverse("evil"));
    }

    @Test
    void findsPalindromes() {
        assertTrue(Text.isPalindrome("Level"));
        assertFalse(Text.isPalindrome("Lever"));
    }

    @Test
    void findsTheLongestWord() {
        assertEquals("question", Text.longestWord("that is the question"));
    }

    @Test
    void shouts() {
        assertEquals("HELLO!", Text.shout("hello"));
    }

    @Test
    void countsVowels() {
        assertEquals(5, Text.countVowels("education"));
    }

    @Test
    void takesInitials() {
        assertEquals("AL", Text.initials("Ada Lovelace"));
    }

    @Test
    void countsTheWordsOfAFile() throws IOException {
        assertEquals(9, Text.countWords(Path.of("data/pangram.txt")));
    }
}
