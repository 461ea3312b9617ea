package io.reports;

import io.host.Job;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.pf4j.Extension;

/** May write in the folder of its run, and has no network. */
@Extension
public final class Reports implements Job {
    /** PF4J calls it. */
    public Reports() {}

    @Override
    public List<Step> steps(Path workdir, InetSocketAddress priceServer) {
        return List.of(
                new Step("write a report", () -> Files.writeString(workdir.resolve("report.txt"), "All is well.")),
                new Step("write outside its folder", () -> Files.writeString(Path.of("stray.txt"), "")),
                new Step("ask the price server", () -> ask(priceServer)));
    }

    private static int ask(InetSocketAddress server) throws IOException {
        try (Socket socket = new Socket(server.getAddress(), server.getPort())) {
            return socket.getInputStream().read();
        }
    }
}
