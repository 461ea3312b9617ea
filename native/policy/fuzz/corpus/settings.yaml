aopMode: INSTRUMENTATION
restrictedPackage: de.student.
allowedListedClasses: [de.student.util.Helper]
commandsAllowedToBeExecuted: [ls, echo]
argumentsAllowedToBePassed: [&a ["--help", 1.0], *a]
pathsAllowedToBeExecuted: [bin]
