package io.prices;

import io.host.Archive;
import io.host.Job;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.pf4j.Extension;

/** May connect to this machine, and has no files. */
@Extension
public final class Prices implements Job {
    /** PF4J calls it. */
    public Prices() {}

    @Override
    public List<Step> steps(Path workdir, InetSocketAddress priceServer) {
        return List.of(
                new Step("ask the price server", () -> ask(priceServer)),
                new Step("write the price down", () -> Files.writeString(workdir.resolve("price.txt"), "42")),
                new Step("have the host archive it", () -> Archive.put("price", "42")));
    }

    private static int ask(InetSocketAddress server) throws IOException {
        try (Socket socket = new Socket(server.getAddress(), server.getPort())) {
            return socket.getInputStream().read();
        }
    }
}
