package io.github.aresagent.internal.programs;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;

/** Turns a class file's calls of {@code System.exit} into calls of another class's. Only its constants change. */
final class ExitCalls {
    private static final int COUNT_AT = 8;
    private static final int TEXT = 1;
    private static final int LONG = 5;
    private static final int DOUBLE = 6;
    private static final int CLASS = 7;
    private static final int METHOD = 10;
    /** The size of a constant after its tag, by that tag. A text has its own length as well. */
    private static final int[] SIZES = {0, 2, 0, 4, 4, 8, 8, 2, 2, 4, 4, 4, 4, 0, 0, 3, 2, 4, 4, 2, 2};

    private final ByteBuffer file;
    /** Where each constant's tag is. */
    private final int[] starts;
    private int end = COUNT_AT + 2;

    private ExitCalls(byte[] bytes) {
        file = ByteBuffer.wrap(bytes.clone());
        starts = new int[number(COUNT_AT)];
        for (int index = 1; index < starts.length; index++) {
            int tag = file.get(end);
            starts[index] = end;
            end += 1 + SIZES[tag] + (tag == TEXT ? number(end + 1) : 0);
            index += tag == LONG || tag == DOUBLE ? 1 : 0;
        }
    }

    /** Takes a file that the JVM has accepted. One that has no such call stays as it is. */
    static byte[] redirect(byte[] bytes, Class<?> exit) {
        ExitCalls calls = new ExitCalls(bytes);
        return calls.redirect() ? calls.withNewConstants(exit) : bytes;
    }

    private boolean redirect() {
        boolean hasAny = false;
        for (int start : starts) {
            if (start > 0 && file.get(start) == METHOD && name(start + 1).equals("java/lang/System")
                    && name(start + 3).equals("exit")) {
                file.putShort(start + 1, (short) (starts.length + 1));
                hasAny = true;
            }
        }
        return hasAny && starts.length + 2 <= 0xFFFF;
    }

    private byte[] withNewConstants(Class<?> exit) {
        byte[] name = exit.getName().replace('.', '/').getBytes(StandardCharsets.US_ASCII);
        file.putShort(COUNT_AT, (short) (starts.length + 2));
        ByteArrayOutputStream changed = new ByteArrayOutputStream();
        changed.write(file.array(), 0, end);
        changed.writeBytes(ByteBuffer.allocate(name.length + 6).put((byte) TEXT).putShort((short) name.length).put(name)
                .put((byte) CLASS).putShort((short) starts.length).array());
        changed.write(file.array(), end, file.capacity() - end);
        return changed.toByteArray();
    }

    /** The name in the class, or the name and type, whose index is at {@code position}. */
    private String name(int position) {
        int text = starts[number(starts[number(position)] + 1)];
        return new String(file.array(), text + 3, number(text + 1), StandardCharsets.ISO_8859_1);
    }

    private int number(int position) {
        return Short.toUnsignedInt(file.getShort(position));
    }
}
