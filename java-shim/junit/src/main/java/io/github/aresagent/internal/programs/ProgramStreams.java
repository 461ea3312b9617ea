package io.github.aresagent.internal.programs;

import io.github.aresagent.internal.jvm.TextStream;
import io.github.aresagent.internal.jvm.UnguardedThreads;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.Objects;

/** The standard streams while programs run. Each program has its own terminal, and all other code is passed on. */
final class ProgramStreams {
    private static int programs;
    private static In in;
    private static Out out;
    private static Out err;

    private ProgramStreams() {
    }

    static synchronized void enter() {
        in = System.in instanceof In own ? own : new In(System.in);
        out = System.out instanceof Out own ? own : new Out(System.out, false);
        err = System.err instanceof Out own ? own : new Out(System.err, true);
        programs++;
        set(in, out, err);
    }

    /** Also takes back the streams that the program has set. */
    static synchronized void leave() {
        if (--programs == 0) {
            set(in.outside, out.outside, err.outside);
        } else {
            set(in, out, err);
        }
    }

    private static void set(InputStream in, PrintStream out, PrintStream err) {
        System.setIn(in);
        System.setOut(out);
        System.setErr(err);
    }

    static final class In extends InputStream {
        private final InputStream outside;

        private In(InputStream outside) {
            this.outside = outside;
        }

        @Override
        public int read() throws IOException {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
        }

        @Override
        public int read(byte[] bytes, int offset, int length) throws IOException {
            Objects.checkFromIndexSize(offset, length, bytes.length);
            Program program = Program.current();
            return length == 0 ? 0
                    : program == null ? outside.read(bytes, offset, length)
                    : program.terminal.read(bytes, offset, length);
        }

        @Override
        public int available() throws IOException {
            return Program.current() == null ? outside.available() : 0;
        }

        @Override
        public void close() throws IOException {
            Program program = Program.current();
            if (program == null) {
                outside.close();
            } else {
                program.terminal.closeInput();
            }
        }
    }

    private static final class Out extends TextStream {
        private final PrintStream outside;
        private final boolean isErr;

        Out(PrintStream outside, boolean isErr) {
            super(new Bytes(outside, isErr), Terminal.CHARSET);
            this.outside = outside;
            this.isErr = isErr;
        }

        @Override
        public void print(String text) {
            UnguardedThreads.check();
            Program program = Program.current();
            if (program == null) {
                outside.print(text);
            } else {
                byte[] bytes = String.valueOf(text).getBytes(Terminal.CHARSET);
                program.terminal.write(isErr, bytes, 0, bytes.length);
            }
        }
    }

    private static final class Bytes extends OutputStream {
        private final PrintStream outside;
        private final boolean isErr;

        Bytes(PrintStream outside, boolean isErr) {
            this.outside = outside;
            this.isErr = isErr;
        }

        @Override
        public void write(int value) {
            write(new byte[] {(byte) value}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) {
            Objects.checkFromIndexSize(offset, length, bytes.length);
            Program program = Program.current();
            if (program == null) {
                outside.write(bytes, offset, length);
            } else {
                program.terminal.write(isErr, bytes, offset, length);
            }
        }

        @Override
        public void flush() {
            outside.flush();
        }
    }
}
