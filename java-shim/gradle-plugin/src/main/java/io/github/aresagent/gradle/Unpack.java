package io.github.aresagent.gradle;

import io.github.aresagent.plugin.Bundle;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.util.Objects;
import javax.inject.Inject;
import org.gradle.api.DefaultTask;
import org.gradle.api.file.DirectoryProperty;
import org.gradle.api.file.FileSystemOperations;
import org.gradle.api.file.RegularFileProperty;
import org.gradle.api.tasks.OutputDirectory;
import org.gradle.api.tasks.OutputFile;
import org.gradle.api.tasks.TaskAction;
import org.gradle.api.tasks.UntrackedTask;

/** Puts what the compiler and the tests need into the build's folder. */
@UntrackedTask(because = "It compares the files itself, and removes those that others have added")
public abstract class Unpack extends DefaultTask {
    static final String JAR = "ares-junit-" + Bundle.VERSION + ".jar";

    /** For Gradle. */
    @Inject
    public Unpack() {
    }

    /** The JUnit extension. */
    @OutputFile
    public abstract RegularFileProperty getJar();

    @OutputDirectory
    public abstract DirectoryProperty getEmptyFolder();

    @Inject
    protected abstract FileSystemOperations getFiles();

    @TaskAction
    public void unpack() throws IOException {
        try (InputStream jar = Objects.requireNonNull(Unpack.class.getResourceAsStream(JAR), JAR + " is missing")) {
            Bundle.put(getJar().get().getAsFile().toPath(), jar.readAllBytes());
        }
        File folder = getEmptyFolder().get().getAsFile();
        getFiles().delete(what -> what.delete(folder));
        folder.mkdirs();
    }
}
