//! Ares 2's `SecurityPolicy.yaml`.

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use serde::Deserialize;
use serde::de::value::MapAccessDeserializer;
use serde::de::{self, Deserializer, MapAccess, Visitor};

use super::ares_settings::{Program, command_rule, program, restricted_package};
use super::endpoint;
use super::error::Fault;
use super::values::{Version, check_path, checked, is_dotted_name, not_a_name, real_path};
use crate::rules::apis::Apis;
use crate::rules::commands::{Commands, Environment};
use crate::rules::files::{Files, Grant, Right};
use crate::rules::network::{ANY_PORT, Host, Network, NetworkRule, Use};
use crate::rules::supervision::{ClassPattern, Supervision};
use crate::rules::threads::{LAMBDA, Limit, Quota, Threads};
use crate::{Format, Policy, Section, Site, TimeLimit};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Document {
    #[serde(rename = "thisPolicyFileCompliesToThePolicyVersion")]
    _version: Version,
    #[serde(rename = "regardingTheSupervisedCode")]
    code: SupervisedCode,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SupervisedCode {
    #[serde(rename = "theFollowingProgrammingLanguageConfigurationIsUsed")]
    _configuration: Configuration,
    #[serde(rename = "theSupervisedCodeUsesTheFollowingPackage")]
    package: Option<Package>,
    #[serde(rename = "theMainClassInsideThisPackageIs")]
    _main_class: Option<String>,
    #[serde(rename = "theFollowingClassesAreTestClasses")]
    test_classes: Vec<ClassName>,
    #[serde(rename = "theFollowingResourceAccessesArePermitted")]
    permitted: Permitted,
    #[serde(rename = "theFollowingTestBehaviorIsConfigured")]
    _test_behaviour: Option<TestBehaviour>,
}

/// It has no keys up to Ares 2.2.1. A later one may ask for a limit, and so is never passed over.
struct TestBehaviour;

impl<'de> Deserialize<'de> for TestBehaviour {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match BTreeMap::<String, de::IgnoredAny>::deserialize(deserializer)?.first_key_value() {
            Some((key, _)) => {
                Err(Fault::new(format!("`{key}` is newer than Ares 2.2.1, whose policies this ares reads"))
                    .help("write `{}` here, and use the annotations, such as `@StrictTimeout`")
                    .raise())
            }
            None => Ok(Self),
        }
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
#[allow(clippy::enum_variant_names, reason = "they are Ares's names")]
enum Configuration {
    JavaUsingMavenArchunitAndAspectj,
    JavaUsingMavenArchunitAndInstrumentation,
    JavaUsingMavenWalaAndAspectj,
    JavaUsingMavenWalaAndInstrumentation,
    JavaUsingGradleArchunitAndAspectj,
    JavaUsingGradleArchunitAndInstrumentation,
    JavaUsingGradleWalaAndAspectj,
    JavaUsingGradleWalaAndInstrumentation,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Permitted {
    #[serde(rename = "regardingFileSystemInteractions")]
    files: Vec<FileEntry>,
    #[serde(rename = "regardingNetworkConnections")]
    network: Vec<NetworkEntry>,
    #[serde(rename = "regardingCommandExecutions")]
    commands: Vec<BareOrWhole>,
    #[serde(rename = "regardingThreadCreations")]
    threads: Vec<ThreadEntry>,
    #[serde(rename = "regardingPackageImports")]
    imports: Vec<ImportEntry>,
    #[serde(rename = "regardingTimeouts")]
    timeouts: Vec<TimeoutEntry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct FileEntry {
    on_this_path_and_all_paths_below: AnyOrPath,
    read_all_files: bool,
    overwrite_all_files: bool,
    create_all_files: bool,
    execute_all_files: bool,
    delete_all_files: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct NetworkEntry {
    on_the_host: HostName,
    on_the_port: u16,
    open_connections: bool,
    send_data: bool,
    receive_data: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct CommandEntry {
    execute_the_command: Program,
    with_these_arguments: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct ThreadEntry {
    create_the_following_number_of_threads: u32,
    of_this_class: TaskClass,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ImportEntry {
    #[serde(rename = "importTheFollowingPackage")]
    package: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct TimeoutEntry {
    timeout: Milliseconds,
}

checked!(Package(ClassPattern), package);
checked!(ClassName(ClassPattern), class_name);
checked!(AnyOrPath(String), path);
checked!(HostName(Host), |text| endpoint::host(text, Host::Domain));
checked!(TaskClass(String), task_class);
checked!(Milliseconds(Duration), milliseconds);

fn package(text: &str) -> Result<ClassPattern, Fault> {
    const RESERVED: [&str; 10] = [
        "java",
        "javax",
        "sun",
        "jdk",
        "com.sun",
        "de.tum.cit.ase.ares.api",
        "net.bytebuddy",
        "org.aspectj",
        "com.ibm.wala",
        "com.tngtech.archunit",
    ];
    class_name(text)?;
    match RESERVED.iter().find(|reserved| ClassPattern::new(reserved).matches(text)) {
        Some(reserved) => Err(Fault::new(format!("the supervised package cannot be `{reserved}` or lie in it"))),
        None => restricted_package(text),
    }
}

fn class_name(text: &str) -> Result<ClassPattern, Fault> {
    if is_dotted_name(text) { Ok(ClassPattern::new(text)) } else { Err(not_a_name(text)) }
}

fn path(text: &str) -> Result<String, Fault> {
    if text.split(['/', '\\']).any(|part| part == "..") {
        return Err(
            Fault::new(format!("the path `{text}` holds `..`")).help("write it from the project's folder or from `/`")
        );
    }
    if text == "*" { Ok(text.to_owned()) } else { check_path(text) }
}

fn task_class(text: &str) -> Result<String, Fault> {
    const TOKENS: [&str; 7] = [
        "*",
        LAMBDA,
        "<implicit-thread-op:parallelStream>",
        "<implicit-thread-op:parallel>",
        "<implicit-thread-op:Thread.sleep>",
        "<implicit-thread-op:SubmissionPublisher.submit>",
        "<implicit-thread-op:SubmissionPublisher.offer>",
    ];
    if is_dotted_name(text) || TOKENS.contains(&text) {
        Ok(text.to_owned())
    } else {
        Err(Fault::unknown("kind of task", text, &TOKENS))
    }
}

fn milliseconds(text: &str) -> Result<Duration, Fault> {
    let number = text.strip_suffix(".0").unwrap_or(text).parse().ok().filter(|number| *number > 0);
    number
        .map(Duration::from_millis)
        .ok_or_else(|| Fault::new(format!("`{text}` is not a number of milliseconds above 0")))
}

/// A command's entry, which may be just a program's name.
struct BareOrWhole(CommandEntry);

impl<'de> Deserialize<'de> for BareOrWhole {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct EntryVisitor;

        impl<'de> Visitor<'de> for EntryVisitor {
            type Value = CommandEntry;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a program's name, or `executeTheCommand` and `withTheseArguments`")
            }

            fn visit_str<E: de::Error>(self, text: &str) -> Result<CommandEntry, E> {
                let execute_the_command = Program(program(text).map_err(Fault::raise::<E>)?);
                Ok(CommandEntry { execute_the_command, with_these_arguments: Vec::new() })
            }

            fn visit_map<A: MapAccess<'de>>(self, entries: A) -> Result<CommandEntry, A::Error> {
                CommandEntry::deserialize(MapAccessDeserializer::new(entries))
            }
        }

        deserializer.deserialize_any(EntryVisitor).map(Self)
    }
}

impl Document {
    pub(super) fn into_policy(self, site: Arc<Site>) -> Policy {
        let SupervisedCode { package, test_classes, permitted, .. } = self.code;
        let apis = site.enforces_imports.then(|| permitted.imports(&test_classes));
        let unenforced = [
            apis.is_none().then_some("regardingPackageImports, since the agent has the option imports=ignore"),
            Some("Ares's static bans on serialisation, class loading and JNDI"),
        ];
        let supervision = Supervision {
            packages: package.into_iter().map(|package| package.0).collect(),
            except: test_classes.into_iter().map(|class| class.0).collect(),
            ..Supervision::of_main_output(&site)
        };
        let grants = permitted.files.iter().map(|entry| entry.grant(&site)).filter(|grant| !grant.rights.is_empty());
        let quotas = permitted.threads.iter().map(ThreadEntry::quota).collect();
        Policy {
            format: Format::Ares2,
            commands: Section::Guarded(permitted.commands(&site)),
            files: Section::Guarded(Files { grants: grants.collect(), deny: Vec::new(), has_temporary: true }),
            network: Section::Guarded(Network {
                rules: permitted.network.iter().map(NetworkEntry::rule).collect(),
                deny: Vec::new(),
            }),
            threads: Section::Guarded(Threads { limit: Limit::Quotas(quotas), ..Threads::default() }),
            timeout: permitted.timeouts.iter().map(|entry| TimeLimit(entry.timeout.0)).min(),
            apis: apis.unwrap_or_default(),
            unenforced: unenforced.into_iter().flatten().map(str::to_owned).collect(),
            ..Policy::silent(site, supervision)
        }
    }
}

impl Permitted {
    fn imports(&self, test_classes: &[ClassName]) -> Apis {
        if self.imports.iter().any(|entry| entry.package == "*") {
            return Apis::default();
        }
        let of_tests = test_classes.iter().filter_map(|class| Some(class.0.as_str().rsplit_once('.')?.0));
        let listed = self.imports.iter().map(|entry| entry.package.trim_end_matches(['.', '*']));
        // As in Ares, woven code may call AspectJ's runtime.
        Apis::only(listed.chain(of_tests).chain(["org.aspectj"]).map(str::to_owned))
    }

    fn commands(&self, site: &Site) -> Commands {
        let rule =
            |BareOrWhole(it): &BareOrWhole| command_rule(&it.execute_the_command.0, &it.with_these_arguments, site);
        // As in Ares, `*` is no wildcard among the executables.
        let executable = |entry: &FileEntry| real_path(&entry.on_this_path_and_all_paths_below.0, site);
        Commands {
            allow: self.commands.iter().map(rule).collect(),
            executables: self.files.iter().filter(|entry| entry.execute_all_files).map(executable).collect(),
            environment: Environment::Harmless,
            confine: site.confine,
        }
    }
}

impl FileEntry {
    fn grant(&self, site: &Site) -> Grant {
        let path = match self.on_this_path_and_all_paths_below.0.as_str() {
            "*" => PathBuf::from("/"),
            path => real_path(path, site),
        };
        let rights = chosen([
            (self.read_all_files, Right::Read),
            (self.create_all_files, Right::Create),
            (self.overwrite_all_files, Right::Overwrite),
            (self.delete_all_files, Right::Delete),
        ]);
        Grant { place: path.into(), rights }
    }
}

impl NetworkEntry {
    fn rule(&self) -> NetworkRule {
        let uses = chosen([
            (self.open_connections, Use::Connect),
            (self.open_connections, Use::Listen),
            (self.send_data, Use::Send),
            (self.receive_data, Use::Receive),
        ]);
        NetworkRule {
            host: self.on_the_host.0.clone(),
            ports: if self.on_the_port == 0 { ANY_PORT } else { self.on_the_port..=self.on_the_port },
            uses,
        }
    }
}

impl ThreadEntry {
    fn quota(&self) -> Quota {
        Quota { class: self.of_this_class.0.clone(), count: self.create_the_following_number_of_threads }
    }
}

fn chosen<T>(flags: [(bool, T); 4]) -> Vec<T> {
    flags.into_iter().filter_map(|(is_set, it)| is_set.then_some(it)).collect()
}
