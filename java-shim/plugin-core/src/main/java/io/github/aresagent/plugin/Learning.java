package io.github.aresagent.plugin;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** Has the {@code ares} command learn a policy from tests that the build tool runs. */
public final class Learning {
    private Learning() {
    }

    /** Where a run notes what it needs. Not {@code *.jsonl}, which {@code ares report} would count. */
    public static File log(File folder, String run) {
        return new File(folder, run + ".learning.log");
    }

    /** Returns the policy for the run, which is what cannot be learned of the existing one. */
    static Path begin(File policy, TestRun run) throws IOException, SetupException {
        File log = log(run.folder(), run.name());
        String ares = Bundle.unpack("ares", run.folder().toPath()).toString();
        Programs.run(List.of(ares, "learn-step", "begin", policy.getPath(), log.getPath()), run.folder());
        return run.folder().toPath().resolve(run.name() + ".learning.yaml");
    }

    /** Writes the policy from those of the logs that exist, and returns what there is to say. */
    public static String finish(PolicyFile policy, Collection<File> logs) throws SetupException {
        List<File> written = logs.stream().filter(File::isFile).toList();
        if (written.isEmpty()) {
            throw new SetupException("no test has run, so " + policy.file() + " is not written");
        }
        try {
            String ares = Bundle.unpack("ares", written.get(0).getParentFile().toPath()).toString();
            List<String> command = new ArrayList<>(List.of(ares, "learn-step", "finish", policy.file().getPath()));
            written.forEach(log -> command.add(log.getPath()));
            return Programs.run(command, policy.projectFolder());
        } catch (IOException cause) {
            throw new SetupException("cannot learn " + policy.file() + ": " + cause);
        }
    }
}
