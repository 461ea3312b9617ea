package io.github.aresagent.internal.jvm;

import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.Charset;
import java.util.Locale;

/** A stand-in for a standard stream. It cannot be closed, and runs no caller's code while it holds a lock. */
public abstract class TextStream extends PrintStream {
    protected TextStream(OutputStream bytes, Charset charset) {
        super(bytes, false, charset);
    }

    /** Text stays text, since a build tool's stream may know more characters than its charset. */
    @Override
    public abstract void print(String text);

    @Override
    public void print(Object value) {
        print(String.valueOf(value));
    }

    @Override
    public void println(String text) {
        print(text + System.lineSeparator());
    }

    @Override
    public void println(Object value) {
        println(String.valueOf(value));
    }

    @Override
    public PrintStream format(String format, Object... arguments) {
        print(String.format(format, arguments));
        return this;
    }

    @Override
    public PrintStream format(Locale locale, String format, Object... arguments) {
        print(String.format(locale, format, arguments));
        return this;
    }

    @Override
    public void close() {
        flush();
    }
}
