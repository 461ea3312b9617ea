package sockets;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import org.junit.jupiter.api.Test;

class ShoutServerTest {
    @Test
    void shouts() throws IOException {
        try (Socket client = new Socket(InetAddress.getLoopbackAddress(), ShoutServer.start())) {
            client.getOutputStream().write("hello".getBytes(UTF_8));
            client.shutdownOutput();
            assertEquals("HELLO", new String(client.getInputStream().readAllBytes(), UTF_8));
        }
    }
}
