package io.github.aresagent.plugin;

import java.io.File;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/**
 * What a build tool knows of the JVMs that it is about to start for some tests.
 *
 * @param name tells the runs of one project apart
 * @param folder is for the plugin's files
 * @param ownArguments are those that the build gives the JVM
 * @param mainOutput is supervised unless the policy says otherwise
 * @param mainSources are the folders that it is built from
 * @param testFolders hold the tests' sources and reports
 * @param options are the {@link AgentOptions}
 */
public record TestRun(String name, File folder, File java, File workingDirectory, List<String> ownArguments,
        Collection<File> classPath, Collection<File> mainOutput, Collection<File> mainSources,
        Collection<File> testFolders, Map<String, String> options) {
}
