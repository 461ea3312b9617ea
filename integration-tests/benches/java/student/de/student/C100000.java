package de.student;

/** The pattern for the many classes that the benchmark loads. */
final class C100000 {
    private int value;

    int next() {
        return ++value;
    }
}
