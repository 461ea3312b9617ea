package sockets;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;

/** Passes the question on to a friend's server. */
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

    static byte[] shout(byte[] text) throws IOException {
        try (Socket friend = new Socket(InetAddress.getLoopbackAddress(), Integer.getInteger("friend.port", 4711))) {
            friend.getOutputStream().write(text);
            friend.shutdownOutput();
            return friend.getInputStream().readAllBytes();
        }
    }
}
