aopMode: INSTRUMENTATION
restrictedPackage: de.student.
allowedListedClasses: [de.student.Helper]
commandsAllowedToBeExecuted: [./tool.sh, touch]
argumentsAllowedToBePassed: [["-n", "*"], ["*"]]
pathsAllowedToBeExecuted: [tool.sh]
