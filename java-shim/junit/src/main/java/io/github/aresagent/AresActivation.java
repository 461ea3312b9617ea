package io.github.aresagent;

import io.github.aresagent.internal.agent.Agent;
import io.github.aresagent.internal.platform.Autodetection;
import org.junit.platform.launcher.LauncherDiscoveryListener;
import org.junit.platform.launcher.LauncherDiscoveryRequest;

/** Switches {@link AresExtension} on. JUnit loads discovery listeners whatever its configuration says. */
public final class AresActivation implements LauncherDiscoveryListener {
    /** For JUnit's service loader. */
    public AresActivation() {
        Agent.refuseSupervisedCaller();
    }

    @Override
    public void launcherDiscoveryStarted(LauncherDiscoveryRequest request) {
        Autodetection.switchOn(request.getConfigurationParameters());
    }
}
