package io.github.aresagent.internal.programs;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;

/** One program's input and output. */
final class Terminal {
    /** What readers and writers use unless they are told. UTF-8 also serves those that use ASCII. */
    static final Charset CHARSET = Charset.defaultCharset().equals(StandardCharsets.US_ASCII) ? StandardCharsets.UTF_8
            : Charset.defaultCharset();
    static final int MOST_MEGABYTES = 4;

    private final ByteArrayOutputStream out = new ByteArrayOutputStream();
    private final ByteArrayOutputStream err = new ByteArrayOutputStream();
    private final byte[] input;
    private int position;
    private boolean isInputClosed;
    private boolean isOff;
    private boolean hasOverflowed;

    Terminal(String input) {
        this.input = input.getBytes(CHARSET);
    }

    /** Gives one line at most, as a keyboard does. So a second {@code Scanner} finds what the first has not used. */
    synchronized int read(byte[] bytes, int offset, int length) throws IOException {
        if (isInputClosed) {
            throw new IOException("Stream closed");
        }
        if (isOff || position == input.length) {
            return -1;
        }
        int count = 0;
        do {
            bytes[offset + count++] = input[position++];
        } while (count < length && position < input.length && input[position - 1] != '\n');
        return count;
    }

    synchronized void closeInput() {
        isInputClosed = true;
    }

    synchronized void write(boolean isErr, byte[] bytes, int offset, int length) {
        hasOverflowed |= !isOff && length > (MOST_MEGABYTES << 20) - out.size() - err.size();
        if (!isOff && !hasOverflowed) {
            (isErr ? err : out).write(bytes, offset, length);
        }
    }

    /** From now on there is no input, and output is dropped. */
    synchronized void switchOff() {
        isOff = true;
    }

    synchronized boolean hasOverflowed() {
        return hasOverflowed;
    }

    synchronized Program.Result result(int exitStatus) {
        return new Program.Result(text(out), text(err), exitStatus);
    }

    private static String text(ByteArrayOutputStream bytes) {
        return bytes.toString(CHARSET).replace(System.lineSeparator(), "\n");
    }
}
