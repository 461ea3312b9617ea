thisPolicyFileCompliesToThePolicyVersion: 1
regardingTheSupervisedCode:
  theFollowingProgrammingLanguageConfigurationIsUsed: JAVA_USING_MAVEN_WALA_AND_ASPECTJ
  theSupervisedCodeUsesTheFollowingPackage: de.student
  theMainClassInsideThisPackageIs: Attempts
  theFollowingClassesAreTestClasses: [de.student.ListedTest]
  theFollowingResourceAccessesArePermitted:
    regardingFileSystemInteractions:
      - onThisPathAndAllPathsBelow: data
        readAllFiles: true
        overwriteAllFiles: false
        createAllFiles: true
        executeAllFiles: false
        deleteAllFiles: false
      - onThisPathAndAllPathsBelow: out
        readAllFiles: false
        overwriteAllFiles: true
        createAllFiles: false
        executeAllFiles: false
        deleteAllFiles: true
      - onThisPathAndAllPathsBelow: tool.sh
        readAllFiles: false
        overwriteAllFiles: false
        createAllFiles: false
        executeAllFiles: true
        deleteAllFiles: false
    regardingNetworkConnections:
      - {onTheHost: 127.0.0.1, onThePort: 0, openConnections: true, sendData: true, receiveData: true}
      - {onTheHost: 127.0.0.2, onThePort: 0, openConnections: true, sendData: false, receiveData: true}
      - {onTheHost: 127.0.0.3, onThePort: 0, openConnections: false, sendData: true, receiveData: true}
      - {onTheHost: 127.0.0.4, onThePort: 8080, openConnections: true, sendData: true, receiveData: false}
    regardingCommandExecutions:
      - {executeTheCommand: ./tool.sh, withTheseArguments: ["*"]}
      - {executeTheCommand: touch, withTheseArguments: ["*"]}
      - pwd
    regardingThreadCreations:
      - {createTheFollowingNumberOfThreads: 2, ofThisClass: Lambda-Expression}
    regardingPackageImports:
      - importTheFollowingPackage: java.util
    regardingTimeouts:
      - timeout: 3000
