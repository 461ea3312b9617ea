package io.github.aresagent.internal.programs;

import java.io.IOException;
import java.io.InputStream;

/**
 * What {@code IO.readln} reads from. That method keeps the first {@code System.in} that it sees, so it is shown this
 * one, which follows {@code System.in} and reads no further than the end of a line.
 */
public final class ReadlnInput extends InputStream {
    private static final String ENCODING = "stdin.encoding";

    private static boolean isInstalled;

    private ReadlnInput() {
    }

    /** Before any test runs. */
    public static synchronized void install() {
        if (isInstalled || Runtime.version().feature() < 25) {
            return;
        }
        isInstalled = true;
        InputStream real = System.in;
        String encoding = System.setProperty(ENCODING, Terminal.CHARSET.name());
        System.setIn(new ReadlnInput());
        try {
            Class.forName("java.lang.IO").getMethod("readln").invoke(null);
        } catch (ReflectiveOperationException unexpected) {
            throw new IllegalStateException("ares: cannot prepare IO.readln", unexpected);
        } finally {
            System.setIn(real);
            if (encoding == null) {
                System.clearProperty(ENCODING);
            } else {
                System.setProperty(ENCODING, encoding);
            }
        }
    }

    @Override
    public int read() throws IOException {
        InputStream source = System.in;
        return source == this ? -1 : source.read();
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
        if (System.in instanceof ProgramStreams.In ofPrograms && Program.current() != null) {
            return ofPrograms.read(bytes, offset, length);
        }
        int count = 0;
        for (int next = 0; count < length && next != '\n'; count++) {
            next = read();
            if (next < 0) {
                return count == 0 ? -1 : count;
            }
            bytes[offset + count] = (byte) next;
        }
        return count;
    }
}
