package io.github.aresagent.internal.failures;

/** A piece of a test that may call supervised code: its constructor, its method, or a set-up or tear-down method. */
@FunctionalInterface
public interface Step<T> {
    T run() throws Throwable;

    /** What a step returned, or else what it threw. */
    record Outcome<T>(T value, Throwable thrown) {
        public static <T> Outcome<T> of(Step<T> step) {
            try {
                return new Outcome<>(step.run(), null);
            } catch (Throwable thrown) {
                return new Outcome<>(null, thrown);
            }
        }

        public T get() throws Throwable {
            if (thrown != null) {
                throw thrown;
            }
            return value;
        }

        /** The message, if there is one, comes before whatever else became of the step. */
        public Outcome<T> failedBy(String message) {
            if (message == null) {
                return this;
            }
            return new Outcome<>(null, thrown instanceof AresFailure second
                    ? new AresFailure(message + " " + second.asAfterthought(), second.getCause())
                    : new AresFailure(message, thrown));
        }
    }
}
