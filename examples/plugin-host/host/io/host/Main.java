package io.host;

import groovy.lang.GroovyShell;
import io.github.aresagent.host.Run;
import io.github.aresagent.host.Sandbox;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeoutException;
import org.pf4j.DefaultPluginManager;
import org.pf4j.PluginManager;

/** Runs the jobs of the plugins in {@code plugins/}, and then the Groovy scripts that its arguments name. */
public final class Main {
    private Main() {}

    public static void main(String[] scripts) throws Exception {
        Files.createDirectories(Path.of("archive"));
        InetSocketAddress priceServer = PriceServer.start();

        PluginManager plugins = new DefaultPluginManager(Path.of("plugins"));
        plugins.loadPlugins();
        plugins.startPlugins();
        Comparator<Job> byName = Comparator.comparing(job -> job.getClass().getName());
        for (Job job : plugins.getExtensions(Job.class).stream().sorted(byName).toList()) {
            runJob(job, priceServer);
        }
        plugins.stopPlugins();
        plugins.unloadPlugins();

        for (String script : scripts) {
            runScript(Path.of(script));
        }
    }

    private static void runJob(Job job, InetSocketAddress priceServer) throws IOException {
        Sandbox sandbox = Sandbox.of(job.getClass()).orElseThrow(() -> new IllegalStateException("not supervised"));
        Path workdir = Files.createDirectories(Path.of("work", sandbox.name()));
        Run run = sandbox.run().with("workdir", workdir).timeLimit(Duration.ofMinutes(1));
        for (Job.Step step : job.steps(workdir, priceServer)) {
            report(sandbox, step.name(), () -> run.call(step.work()));
        }
        sandbox.stop();
    }

    private static void runScript(Path file) throws IOException {
        Sandbox sandbox = Sandbox.named("scripts");
        String text = Files.readString(file);
        // A script can run code while it compiles, so that is part of the run.
        Callable<String> work = () -> String.valueOf(new GroovyShell().evaluate(text));
        report(sandbox, file.getFileName().toString(), () -> sandbox.run().timeLimit(Duration.ofMinutes(1)).call(work));
    }

    private static void report(Sandbox sandbox, String name, Callable<?> work) {
        try {
            System.out.printf("%-8s done    %s: %s%n", sandbox, name, work.call());
        } catch (SecurityException denial) {
            System.out.printf("%-8s denied  %s%n    %s%n", sandbox, name, denial.getMessage());
        } catch (TimeoutException late) {
            System.out.printf("%-8s ended   %s%n", sandbox, name);
        } catch (Exception failure) {
            System.out.printf("%-8s failed  %s: %s%n", sandbox, name, failure);
        }
    }
}
