package io.github.aresagent.plugin;

import java.io.File;
import java.util.Collection;
import java.util.List;

/**
 * What a build tool knows of the JVMs that it is about to start for some tests.
 *
 * @param name tells the runs of one project apart
 * @param folder is for the plugin's files
 * @param ownArguments are those that the build gives the JVM
 * @param mainOutput is supervised unless the policy says otherwise
 * @param mainSources are the folders that it is built from
 * @param language is the value of {@link #LANGUAGE}, or null
 */
public record TestRun(String name, File folder, File java, File workingDirectory, List<String> ownArguments,
        Collection<File> classPath, Collection<File> mainOutput, Collection<File> mainSources, String language) {
    /** The build's property for the language of denials. */
    public static final String LANGUAGE = "ares.lang";
}
