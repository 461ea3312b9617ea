thisPolicyFileCompliesToThePolicyVersion: 1
regardingTheSupervisedCode:
  theFollowingProgrammingLanguageConfigurationIsUsed: JAVA_USING_MAVEN_WALA_AND_ASPECTJ
  theSupervisedCodeUsesTheFollowingPackage: de.student
  theFollowingClassesAreTestClasses: [de.student.SortTest]
  theFollowingResourceAccessesArePermitted:
    regardingFileSystemInteractions:
      - {onThisPathAndAllPathsBelow: out, readAllFiles: false, overwriteAllFiles: false, createAllFiles: true,
         executeAllFiles: false, deleteAllFiles: true}
    regardingNetworkConnections:
      - {onTheHost: example.org, onThePort: 0, openConnections: true, sendData: true, receiveData: false}
    regardingCommandExecutions: [{executeTheCommand: sh, withTheseArguments: [tool.sh]}]
    regardingThreadCreations: [{createTheFollowingNumberOfThreads: 2, ofThisClass: Lambda-Expression}]
    regardingPackageImports: []
    regardingTimeouts: [timeout: 3000]
