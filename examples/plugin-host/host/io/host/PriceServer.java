package io.host;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;

/** Stands in for another system. It answers each connection with one byte. */
final class PriceServer {
    private static final int PRICE = 42;

    private PriceServer() {}

    static InetSocketAddress start() throws IOException {
        ServerSocket server = new ServerSocket(0, 0, InetAddress.getByName("127.0.0.1"));
        Thread thread = new Thread(() -> serve(server), "price-server");
        thread.setDaemon(true);
        thread.start();
        return (InetSocketAddress) server.getLocalSocketAddress();
    }

    private static void serve(ServerSocket server) {
        while (true) {
            try (Socket client = server.accept()) {
                client.getOutputStream().write(PRICE);
            } catch (IOException failure) {
                System.err.println(failure);
            }
        }
    }
}
