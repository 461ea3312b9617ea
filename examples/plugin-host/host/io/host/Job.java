package io.host;

import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.pf4j.ExtensionPoint;

/** What a plugin provides. */
public interface Job extends ExtensionPoint {
    /** Something to do, and the words for it. */
    record Step(String name, Callable<?> work) {}

    /** Its steps, in order. The folder is the plugin's own, and the server tells a price. */
    List<Step> steps(Path workdir, InetSocketAddress priceServer);
}
