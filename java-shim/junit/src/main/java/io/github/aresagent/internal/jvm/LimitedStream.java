package io.github.aresagent.internal.jvm;

import io.github.aresagent.internal.agent.Agent;
import io.github.aresagent.internal.agent.Host;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.Charset;
import java.util.Objects;

/** Stands in for the real {@code System.out} or {@code System.err}, and passes on as much as the agent says. */
public final class LimitedStream extends TextStream {
    /** The agent gets a long text in pieces of this size. */
    private static final int PIECE = 8192;

    private static volatile LimitedStream standardOut;
    private static volatile LimitedStream standardErr;

    /**
     * Used only under its monitor. On JDK 21 a virtual thread could otherwise get the stream's own lock with no carrier
     * left to run on, since those that hold this object's monitor, or wait for it, keep theirs.
     */
    private final PrintStream real;
    private final boolean isErr;
    private final Charset charset;

    private LimitedStream(PrintStream real, boolean isErr, Charset charset) {
        super(new Bytes(real, isErr), charset);
        this.real = real;
        this.isErr = isErr;
        this.charset = charset;
    }

    /** The real streams are those that the runner has set by the time that it starts the tests. */
    public static void install() {
        standardOut = limited(System.out, false);
        standardErr = limited(System.err, true);
        System.setOut(standardOut);
        System.setErr(standardErr);
    }

    private static LimitedStream limited(PrintStream stream, boolean isErr) {
        return stream instanceof LimitedStream limited ? limited : new LimitedStream(stream, isErr, charsetOf(stream));
    }

    public static void uninstall() {
        if (System.out instanceof LimitedStream limited) {
            System.setOut(limited.real);
        }
        if (System.err instanceof LimitedStream limited) {
            System.setErr(limited.real);
        }
    }

    /** Writes the last part of a run's output. */
    public static void finish(int run) {
        byte[][] held = Agent.heldOutput(run);
        if (held[0].length > 0) {
            standardOut.writeHeld(held[0]);
        }
        if (held[1].length > 0) {
            standardErr.writeHeld(held[1]);
        }
    }

    private void writeHeld(byte[] held) {
        synchronized (real) {
            real.write(held, 0, held.length);
            real.flush();
        }
    }

    /** Without the agent there is no limit, but this is a place to end a loop whose time is up. */
    private static int admit(boolean isErr, byte[] bytes, int offset, int length) {
        if (Host.IS_UNGUARDED) {
            UnguardedThreads.check();
            return length;
        }
        return Agent.output(isErr, bytes, offset, length);
    }

    private static Charset charsetOf(PrintStream stream) {
        try {
            return (Charset) PrintStream.class.getMethod("charset").invoke(stream);
        } catch (ReflectiveOperationException beforeJava18) {
            return Charset.defaultCharset();
        }
    }

    @Override
    public void print(String text) {
        String whole = String.valueOf(text);
        for (int start = 0, end; start < whole.length(); start = end) {
            end = Math.min(start + PIECE, whole.length());
            end += end < whole.length() && Character.isLowSurrogate(whole.charAt(end)) ? 1 : 0;
            String piece = whole.substring(start, end);
            byte[] bytes = piece.getBytes(charset);
            int passed = admit(isErr, bytes, 0, bytes.length);
            synchronized (real) {
                if (passed == bytes.length) {
                    real.print(piece);
                } else if (passed > 0) {
                    real.write(bytes, 0, passed);
                }
            }
        }
    }

    private static final class Bytes extends OutputStream {
        private final PrintStream real;
        private final boolean isErr;

        Bytes(PrintStream real, boolean isErr) {
            this.real = real;
            this.isErr = isErr;
        }

        @Override
        public void write(int value) {
            write(new byte[] {(byte) value}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) {
            Objects.checkFromIndexSize(offset, length, bytes.length);
            for (int done = 0, piece; done < length; done += piece) {
                piece = Math.min(PIECE, length - done);
                int passed = admit(isErr, bytes, offset + done, piece);
                if (passed > 0) {
                    synchronized (real) {
                        real.write(bytes, offset + done, passed);
                    }
                }
            }
        }

        @Override
        public void flush() {
            synchronized (real) {
                real.flush();
            }
        }
    }
}
