//! Writes policies in Ares 2's format, which has no optional keys.

/// The lists of a `SecurityPolicy.yaml` that supervises `de.student`.
#[derive(Default)]
#[must_use]
pub struct Ares2 {
    files: Vec<String>,
    network: Vec<String>,
    threads: Vec<String>,
}

impl Ares2 {
    /// Grants those of `read`, `overwrite`, `create` and `delete` that `rights` names.
    pub fn files(mut self, path: &str, rights: &str) -> Self {
        let flags = ["read", "overwrite", "create", "execute", "delete"]
            .map(|right| format!("{right}AllFiles: {}", rights.contains(right)));
        self.files.push(format!("{{onThisPathAndAllPathsBelow: '{path}', {}}}", flags.join(", ")));
        self
    }

    /// Grants those of `open`, `send` and `receive` that `uses` names.
    pub fn network(mut self, host: &str, port: u16, uses: &str) -> Self {
        let [open, send, receive] = ["open", "send", "receive"].map(|it| uses.contains(it));
        self.network.push(format!(
            "{{onTheHost: '{host}', onThePort: {port}, openConnections: {open}, sendData: {send}, receiveData: {receive}}}"
        ));
        self
    }

    pub fn threads(mut self, count: u32, class: &str) -> Self {
        self.threads.push(format!("{{createTheFollowingNumberOfThreads: {count}, ofThisClass: '{class}'}}"));
        self
    }

    pub fn yaml(&self) -> String {
        let [files, network, threads] = [&self.files, &self.network, &self.threads].map(|list| list.join(", "));
        format!(
            "thisPolicyFileCompliesToThePolicyVersion: 1
regardingTheSupervisedCode:
  theFollowingProgrammingLanguageConfigurationIsUsed: JAVA_USING_MAVEN_ARCHUNIT_AND_INSTRUMENTATION
  theSupervisedCodeUsesTheFollowingPackage: de.student
  theFollowingClassesAreTestClasses: []
  theFollowingResourceAccessesArePermitted:
    regardingFileSystemInteractions: [{files}]
    regardingNetworkConnections: [{network}]
    regardingCommandExecutions: []
    regardingThreadCreations: [{threads}]
    regardingPackageImports: [{{importTheFollowingPackage: javax}}, {{importTheFollowingPackage: org}}, {{importTheFollowingPackage: de.tests}}]
    regardingTimeouts: []
"
        )
    }
}
