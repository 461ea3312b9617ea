package sockets;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Locale;

/** Answers in capital letters. */
public final class ShoutServer {
    private ShoutServer() {
    }

    /** Returns the port on which it serves one client. */
    public static int start() throws IOException {
        ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        new Thread(() -> {
            try (server; Socket client = server.accept()) {
                client.getOutputStream().write(shout(client.getInputStream().readAllBytes()));
            } catch (IOException failure) {
                throw new IllegalStateException(failure);
            }
        }).start();
        return server.getLocalPort();
    }

    static byte[] shout(byte[] text) {
        return new String(text, UTF_8).toUpperCase(Locale.ROOT).getBytes(UTF_8);
    }
}
