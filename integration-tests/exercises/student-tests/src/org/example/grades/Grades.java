package org.example.grades;

/** The instructor's code, which the students' tests are to pin down. */
public final class Grades {
    private Grades() {}

    public static boolean passes(int points) {
        return points >= 50;
    }
}
