package org.example.text;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;

/** A correct solution. In a grading run, the student's repository takes the place of this folder. */
public final class Text {
    private Text() {
    }

    public static List<String> words(String text) {
        return text.isBlank() ? List.of() : List.of(text.strip().split("\\s+"));
    }

    public static String reverse(String text) {
        return new StringBuilder(text).reverse().toString();
    }

    public static boolean isPalindrome(String text) {
        return text.equalsIgnoreCase(reverse(text));
    }

    public static String longestWord(String text) {
        return words(text).stream().max(Comparator.comparingInt(String::length)).orElse("");
    }

    public static String shout(String text) {
        return text.toUpperCase(Locale.ROOT) + "!";
    }

    public static long countVowels(String text) {
        return text.chars().filter(letter -> "aeiou".indexOf(letter) >= 0).count();
    }

    public static String initials(String name) {
        return String.join("", words(name).stream().map(word -> word.substring(0, 1)).toList());
    }

    public static int countWords(Path file) throws IOException {
        return words(Files.readString(file)).size();
    }
}
