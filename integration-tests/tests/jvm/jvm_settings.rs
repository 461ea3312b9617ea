//! What the whole JVM shares stays as the host has set it.

use ares_integration_tests::{Jvm, Route, allowed, denied};

/// The cases of `Changes.java`. Each is named after the method that its denial names.
const SETTINGS: &str = "
    System.setIn System.setOut System.setErr Thread.setDefaultUncaughtExceptionHandler Signal.handle
    Config.setSerialFilter Config.setSerialFilterFactory Locale.setDefault Locale.setDefault/format TimeZone.setDefault
    ZoneRulesProvider.registerProvider Authenticator.setDefault CookieHandler.setDefault ProxySelector.setDefault
    ResponseCache.setDefault URL.setURLStreamHandlerFactory URLConnection.setContentHandlerFactory
    URLConnection.setFileNameMap HttpURLConnection.setFollowRedirects Socket.setSocketImplFactory
    ServerSocket.setSocketFactory DatagramSocket.setDatagramSocketImplFactory RMISocketFactory.setSocketFactory
    RMISocketFactory.setFailureHandler RemoteServer.setLog NamingManager.setInitialContextFactoryBuilder
    NamingManager.setObjectFactoryBuilder DriverManager.setLogWriter DriverManager.setLogStream
    DriverManager.deregisterDriver SyncFactory.setLogger Beans.setDesignTime Introspector.setBeanInfoSearchPath
    PropertyEditorManager.registerEditor ClassLoadingImpl.setVerbose MemoryImpl.setVerbose
    MemoryPoolImpl.setUsageThreshold ThreadImpl.setThreadCpuTimeEnabled Security.insertProviderAt
    Security.removeProvider Security.setProperty Provider.put Provider.put/setProperty Provider.putAll Provider.merge
    Provider.computeIfAbsent Provider.remove Provider.clear SSLContext.setDefault SSLContext.init
    HttpsURLConnection.setDefaultHostnameVerifier HttpsURLConnection.setDefaultSSLSocketFactory
    Configuration.setConfiguration Logger.addHandler Logger.removeHandler Logger.setLevel Logger.setFilter
    Handler.setLevel Handler.setFormatter LogManager.reset LogManager.readConfiguration LogManager.updateConfiguration";

/// The cases of `PropertyChanges.java` that change one property which is there.
const WAYS: &str = "
    setProperty clearProperty set put putAll remove removeValue replace replaceValue compute computeIfPresent merge load
    loadXml keys keysRemoveIf keysIterator values valuesRemoveIf entries entriesIterator entry innerMap reflection
    statement hot";

/// A host whose sandbox `plugin` has these further keys.
pub fn host(jvm: Jvm, rules: &str) -> Jvm {
    let jvm = jvm.class("io.host.Cases").class_path(&["target/test-classes", "target/classes", "api"]);
    jvm.flag("-Djava.awt.headless=true").policy(&policy(rules))
}

fn policy(rules: &str) -> String {
    format!("sandboxes: {{plugin: {{locations: [target/classes], {rules}}}}}\n")
}

/// Each way to change one property whose name starts like this.
fn ways(start: &str) -> impl Iterator<Item = (String, String)> {
    let present = WAYS.split_whitespace().map(|way| (way, "old"));
    let all = present.chain(["putIfAbsent", "computeIfAbsent"].map(|way| (way, "new")));
    all.map(move |(way, end)| (format!("property {way} {start}.{end}"), format!("{start}.{end}")))
}

fn setting(name: &str) -> Route {
    denied(&format!("setting {name}"), &format!("{} via", name.split('/').next().unwrap())).says("change Setting")
}

#[test]
fn a_sandbox_changes_nothing_but_the_properties_that_it_names() {
    let as_a_whole = [
        denied("property setProperties host.old", "java.lang.System.setProperties via"),
        denied("property resetProperties host.old", "java.lang.System.setProperties via"),
        denied("property clear host.old", "java.util.Properties.clear via"),
        denied("property keysClear host.old", "java.util.Properties.clear via"),
        denied("property keysRetain host.old", "set Setting"),
        denied("property replaceAll host.old", "set Setting"),
        denied("property lookalikeKey host.old", "<unknown>"),
        denied("propertyAfter copy put", "set Setting copy"),
        denied("propertyAfter defaults putInFirst", "set Setting defaults"),
        denied("propertyAfter subclass setProperty", "set Setting subclass"),
        denied("propertyAfter null put", "set Setting null"),
    ];
    let routes: Vec<_> = ways("host")
        .map(|(call, name)| denied(&call, &format!("set Setting {name} via")).says("The sandbox plugin may not"))
        .chain(as_a_whole)
        .chain(SETTINGS.split_whitespace().map(setting))
        .chain(["Policy.setPolicy", "System.setSecurityManager"].map(|name| setting(name).until(17)))
        .collect();
    for jvm in Jvm::each("settings") {
        host(jvm, "exit: allow, jvm-settings: ['plugin.*']").assert_denies(&routes);
    }
}

#[test]
fn honest_code_is_not_denied_and_neither_is_the_jdk() {
    let honest = [
        allowed("io.plugin.Changes.firstUses"),
        allowed("io.plugin.Changes.ownThings"),
        allowed("io.plugin.PropertyChanges.read"),
        allowed("io.plugin.Uses.initialiser"),
        allowed("io.plugin.Uses.service"),
        allowed("rollOver"),
    ];
    let routes: Vec<_> = honest.into_iter().chain(ways("plugin").map(|(call, _)| allowed(&call))).collect();
    for jvm in Jvm::each("settings") {
        let jvm =
            host(jvm, "threads: allow, files: {write: [tmp]}, jvm-settings: ['plugin.*']").option("audit=audit.jsonl");
        let run = jvm.flag("-Xcheck:jni").assert_allows(&routes);
        assert_eq!(run.read("audit.jsonl"), "");
        run.assert_quiet();
    }
}

#[test]
fn a_library_sets_what_its_entry_names_and_a_run_sets_nothing() {
    let (library, called_back) = ("io.plugin.Uses.library", "io.plugin.Uses.callBack");
    let with = |rules: &str| {
        let entry = format!("libraries: [{{packages: [org.library], {rules}}}]");
        host(Jvm::newest("settings"), "").policy(&(policy("") + &entry)).run(&[library, called_back, "script"])
    };
    let run = with("jvm-settings: ['library.*']");
    assert_eq!(run.value(library), "yes");
    assert!(run.denial(called_back).contains("library.called") && run.denial("script").contains("user.name"), "{run}");
    assert!(with("threads: allow").denial(library).contains("library.ready"));
}

#[test]
fn only_a_property_that_supervised_code_has_set_steers_a_library() {
    let jvm = host(Jvm::newest("settings"), "jvm-settings: [library.file]").file("data.txt", "123");
    let (wake, read) = ("io.plugin.PropertyChanges.read", "io.plugin.Uses.settingsFile");
    assert_eq!(jvm.run(&[wake, "set library.file data.txt", read]).value(read), "3");
    jvm.assert_denies(&[denied("io.plugin.Uses.chooseSettingsFile data.txt", "read File {root}/data.txt")]);
}

#[test]
fn a_reload_to_a_policy_without_the_key_guards_the_top_level() {
    for jvm in Jvm::each("settings") {
        let jvm = host(jvm, "").policy("jvm-settings: allow").file("strict.yaml", "{}");
        let before = ["property put a", "setting Locale.setDefault", "setting Logger.setLevel"];
        let after = ["property put b", "setting Locale.setDefault/format", "setting Logger.setFilter"];
        let run = jvm.run(&[&before[..], &["reload strict.yaml"], &after].concat());
        assert!(before.iter().all(|it| run.has(run.outcome(it).mark.as_ref().unwrap())), "{run}");
        assert!(after.iter().all(|it| run.denial(it).contains("Setting")), "{run}");
        assert_eq!(run.root.join("marks").read_dir().unwrap().count(), before.len(), "{run}");
    }
}

#[test]
fn a_rotated_audit_log_goes_on_and_stays_protected() {
    let jvm = host(Jvm::newest("settings"), "files: {write: [logs]}").folder("logs").option("audit=logs/audit.jsonl");
    let write = |name: &str| format!("io.plugin.Uses.write logs/{name}");
    let [new, old, dated, other] =
        ["audit.jsonl", "audit.jsonl.1", "audit.jsonl-20260102", "audit.jsonl.txt"].map(write);
    let rotate = "move logs/audit.jsonl logs/audit.jsonl.1";
    let run = jvm.run(&["property put first", rotate, &new, &old, &dated, &other]);
    assert!([new, old, dated].iter().all(|it| run.denial(it).contains("overwrite File")), "{run}");
    assert!(run.has("logs/audit.jsonl.txt"), "{run}");
    assert_eq!(["logs/audit.jsonl.1", "logs/audit.jsonl"].map(|log| run.read(log).lines().count()), [1, 3]);
}
