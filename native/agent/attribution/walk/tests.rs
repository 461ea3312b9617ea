use ares_policy::rules::files::{FileAccess, Operation};

use std::sync::Arc;

use ares_policy::Policy;

use super::*;
use crate::attribution::known_methods;

/// Frames, innermost first. Each is an author (`jdk`, `lib`, `privileged` or a sandbox's number), a `class.method`
/// and perhaps the number of the sandbox that owns its receiver.
struct Fake {
    frames: Vec<(FrameInfo, Option<Owner>)>,
    test_helper: Option<usize>,
    thread_owner: Option<Owner>,
    logging_configurer: Option<SandboxId>,
    properties: Vec<(String, String)>,
    site: Site,
}

fn owner(number: &str) -> Owner {
    Owner { sandbox: SandboxId(number.parse().unwrap()), is_counted: true, call_site: 0 }
}

fn stack(frames: &[&str]) -> Fake {
    let frame = |text: &&str| {
        let words: Vec<_> = text.split(' ').collect();
        let author = match words[0] {
            "jdk" => Author::Jdk,
            "lib" => Author::Trusted,
            "privileged" => Author::Privileged,
            number => Author::Supervised(owner(number).sandbox),
        };
        let (class, method) = words.get(1).map_or(("Any", "any"), |name| name.split_once('.').unwrap());
        let row = known_methods::row_by_name(&roles(), class, author, method).unwrap_or(0);
        (FrameInfo { author, is_initialiser: method == "<clinit>", row }, words.get(2).copied().map(owner))
    };
    let site = Site::new("/project".into(), "/jdk".into(), "/home/user".into(), "/temp".into());
    let frames = frames.iter().map(frame).collect();
    Fake { frames, test_helper: None, thread_owner: None, logging_configurer: None, properties: Vec::new(), site }
}

impl Frames for Fake {
    fn info(&self, depth: usize) -> Result<Option<FrameInfo>> {
        Ok(self.frames.get(depth).map(|frame| frame.0))
    }
    fn is_hosts(&self) -> bool {
        false
    }

    fn has_parameters(&self, _: usize) -> Result<bool> {
        Ok(false)
    }
    fn receiver_owner(&self, depth: usize, _: KnownMethod) -> Result<Option<Owner>> {
        Ok(self.frames[depth].1)
    }
    fn is_test_helper(&self, depth: usize) -> Result<bool> {
        Ok(self.test_helper == Some(depth))
    }
    fn thread_owner(&self) -> Result<Option<Owner>> {
        Ok(self.thread_owner)
    }
    fn run_sandbox(&self) -> Result<Option<SandboxId>> {
        Ok(self.frames.iter().any(|frame| frame.0.is(KnownMethod::Run)).then_some(SandboxId(2)))
    }
    fn logging_configurer(&self, method: KnownMethod) -> Result<Option<SandboxId>> {
        Ok(self.logging_configurer.filter(|_| method.is_logging()))
    }
    fn is_hosts_log(&self, access: &FileAccess) -> bool {
        access.path.as_deref() == Some(Path::new("/project/app.log"))
    }
    fn changed_properties(&self) -> Result<Changes> {
        Ok(Changes::Known(self.properties.iter().cloned().collect()))
    }
    fn is_configured(&self, _: &Path) -> Result<bool> {
        Ok(false)
    }
    fn roles(&self) -> &Roles {
        Box::leak(Box::new(roles()))
    }

    fn site(&self) -> &Site {
        &self.site
    }
}

impl Fake {
    fn blames(&self, operation: Operation, path: &str) -> Vec<u32> {
        let request = Request::File(FileAccess::new(operation, path));
        offenders(self, &request, 3).unwrap().iter().map(|cause| cause.sandbox().0).collect()
    }

    fn blames_for_writing(&self) -> Vec<u32> {
        self.blames(Operation::Write, "/project/out")
    }
}

const NOBODY: [u32; 0] = [];

fn roles() -> Roles {
    Roles::of(&Policy::denying(
        Arc::new(Site::new("/project".into(), "/jdk".into(), "/home/user".into(), "/temp".into())),
        Default::default(),
    ))
    .unwrap()
}

#[test]
fn every_sandbox_on_the_stack_counts_once_and_trusted_frames_excuse_none() {
    assert_eq!(stack(&["jdk", "lib", "lib"]).blames_for_writing(), NOBODY);
    assert_eq!(stack(&["jdk", "lib", "1", "lib", "0", "1", "lib"]).blames_for_writing(), [1, 0]);
}

#[test]
fn the_threads_owner_counts_unless_the_walk_ends_early() {
    let owned = |frames| Fake { thread_owner: Some(owner("2")), ..stack(frames) }.blames_for_writing();
    assert_eq!(owned(&["jdk", "lib"]), [2]);
    assert_eq!(owned(&["jdk", "0"]), [0, 2]);
    assert_eq!(owned(&["jdk", "privileged"]), NOBODY);
}

#[test]
fn a_privileged_class_excuses_its_callers_and_not_what_it_calls() {
    assert_eq!(stack(&["jdk", "privileged", "0"]).blames_for_writing(), NOBODY);
    assert_eq!(stack(&["jdk", "1", "privileged", "0"]).blames_for_writing(), [1]);
}

#[test]
fn a_loader_works_for_itself_unless_supervised_code_made_it() {
    assert_eq!(stack(&["jdk", "jdk java/net/URLClassLoader.findClass", "0"]).blames_for_writing(), NOBODY);
    assert_eq!(stack(&["jdk", "jdk java/net/URLClassLoader.findClass 1", "lib"]).blames_for_writing(), [1]);
}

#[test]
fn a_known_name_means_nothing_in_another_authors_class() {
    assert_eq!(stack(&["jdk", "lib jdk/internal/loader/Loader.findClass", "0"]).blames_for_writing(), [0]);
    assert_eq!(stack(&["jdk", "0 Solution.<clinit>", "lib"]).blames_for_writing(), [0]);
}

#[test]
fn a_librarys_initialiser_may_do_what_no_changed_property_names() {
    let mut initialising = stack(&["jdk", "lib Cache.<clinit>", "0"]);
    assert_eq!(initialising.blames_for_writing(), NOBODY);
    initialising.properties.push(("cache.folder".into(), "file:out".into()));
    assert_eq!(initialising.blames_for_writing(), [0]);
    assert_eq!(initialising.blames(Operation::Write, "/project/other"), NOBODY);
}

#[test]
fn the_jdks_initialisers_only_read_the_machines_configuration() {
    let initialising = stack(&["jdk", "jdk Zones.<clinit>", "0"]);
    assert_eq!(initialising.blames(Operation::Read, "/etc/absent.conf"), NOBODY);
    assert_eq!(initialising.blames(Operation::Write, "/etc/absent.conf"), [0]);
    assert_eq!(initialising.blames(Operation::Read, "/project/answers"), [0]);
    let seeding = stack(&["jdk sun/security/provider/FileInputStreamPool.getInputStream", "jdk Seed.<clinit>", "0"]);
    assert_eq!(seeding.blames(Operation::Read, "/etc/absent.conf"), [0]);
}

#[test]
fn a_logging_library_works_for_whoever_chose_its_settings() {
    let setting_up = stack(&["jdk", "lib org/slf4j/LoggerFactory.performInitialization", "0"]);
    assert_eq!(setting_up.blames_for_writing(), NOBODY);
    assert_eq!(Fake { logging_configurer: Some(SandboxId(1)), ..setting_up }.blames_for_writing(), [1, 0]);
}

#[test]
fn only_the_hosts_appender_rolls_and_only_the_hosts_log() {
    let rolling = "lib ch/qos/logback/core/rolling/RollingFileAppender.rollover";
    let blames = |frames: Fake| frames.blames(Operation::Write, "/project/app.log");
    assert_eq!(blames(stack(&["jdk", rolling, "0"])), NOBODY);
    assert_eq!(stack(&["jdk", rolling, "0"]).blames_for_writing(), [0]);
    assert_eq!(blames(stack(&["jdk", "1", rolling, "0"])), [1]);
    assert_eq!(blames(stack(&["jdk", &format!("{rolling} 1"), "lib"])), [1]);
    assert_eq!(blames(Fake { logging_configurer: Some(SandboxId(1)), ..stack(&["jdk", rolling, "0"]) }), [1, 0]);
}

#[test]
fn a_loader_that_compiles_a_script_is_not_loading() {
    let loading = "jdk java/net/URLClassLoader.findClass";
    let compiling = "lib org/codehaus/groovy/control/CompilationUnit.compile";
    assert_eq!(stack(&["jdk", compiling, loading, "0"]).blames_for_writing(), [0]);
    let built_in = "jdk jdk/internal/loader/BuiltinClassLoader.loadClass";
    assert_eq!(stack(&["jdk", loading, compiling, "0"]).blames_for_writing(), NOBODY);
    assert_eq!(stack(&["jdk", built_in, compiling, "0"]).blames_for_writing(), NOBODY);
}

#[test]
fn a_thing_belongs_to_the_innermost_sandbox_that_makes_it() {
    let maker = |frames: &[&str]| maker(&stack(frames)).unwrap().map(|cause| cause.sandbox().0);
    let linking = "jdk java/lang/invoke/MethodHandleNatives.linkCallSite";
    assert_eq!(maker(&["jdk", "lib", "1", "0"]), Some(1));
    assert_eq!(maker(&["jdk", "lib Pools.<clinit>", "0"]), None);
    assert_eq!(maker(&["jdk", linking, "lib", "0"]), None);
    assert_eq!(maker(&["jdk", linking, "0"]), Some(0));
}

#[test]
fn the_direct_caller_is_found_through_reflection_and_not_through_a_library() {
    let caller = |frames| direct_caller(&stack(frames)).unwrap().map(|cause| cause.sandbox().0);
    assert_eq!(caller(&["jdk", "jdk java/lang/reflect/Field.setAccessible", "1"]), Some(1));
    assert_eq!(caller(&["jdk", "jdk java/lang/reflect/Method.invoke", "jdk", "1"]), Some(1));
    assert_eq!(caller(&["jdk", "lib org/assertj/Fields.read", "1"]), Some(1));
    assert_eq!(caller(&["jdk", "lib com/google/gson/Gson.toJson", "1"]), None);
    assert_eq!(caller(&["jdk", "jdk java/io/ObjectStreamClass.lookup", "1"]), None);
}

#[test]
fn a_helper_of_the_tests_opens_members_for_its_caller() {
    let is_supervised = |frames| direct_caller(&Fake { test_helper: Some(1), ..stack(frames) }).unwrap().is_some();
    assert!(is_supervised(&["jdk", "lib", "0"]));
    assert!(!is_supervised(&["jdk", "lib", "lib", "0"]));
}

const RUN: &str = "lib io/github/aresagent/host/Run.within";
const PRIVILEGE: &str = "lib io/github/aresagent/host/Host.privileged";

#[test]
fn all_within_a_run_is_in_its_sandbox_up_to_a_privileged_call() {
    assert_eq!(stack(&["jdk", "lib", "1", RUN, "lib"]).blames_for_writing(), [1, 2]);
    assert_eq!(stack(&["jdk", "lib", PRIVILEGE, "lib", "1", RUN]).blames_for_writing(), NOBODY);
    assert_eq!(stack(&["jdk", "0", PRIVILEGE, "lib", "1", RUN]).blames_for_writing(), [0]);
}

#[test]
fn in_a_run_an_interpreter_opens_members_for_its_script() {
    let is_supervised = |frames| direct_caller(&stack(frames)).unwrap().is_some();
    assert!(is_supervised(&["jdk", "jdk java/lang/reflect/Method.invoke", "lib", RUN]));
    assert!(!is_supervised(&["jdk", "lib", RUN]));
    assert!(!is_supervised(&["jdk", "jdk java/lang/reflect/Method.invoke", "lib", "1"]));
}

#[test]
fn a_library_counts_only_before_supervised_code() {
    assert_eq!(trusted_frames(&stack(&["jdk", "lib", "jdk", "lib", "0", "lib"])).unwrap(), [1, 3]);
    assert_eq!(trusted_frames(&stack(&["jdk", RUN, "lib"])).unwrap(), [0; 0]);
}
