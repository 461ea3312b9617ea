package bench;

import io.github.aresagent.host.Sandbox;

/** A host that runs nothing in a sandbox. */
final class Runs {
    private static final Sandbox SANDBOX = Sandbox.named("measured");

    private Runs() {}

    static long empty() throws Exception {
        long total = 0;
        for (int i = 0; i < 1000; i++) {
            total += SANDBOX.run().call(() -> 1);
        }
        return total;
    }
}
