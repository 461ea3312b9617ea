//! Running commands: every way in, the three formats' rules, and the message.

use ares_integration_tests::{DEBUGGER, Jvm, Route, allowed, denied};

/// A child can leave a mark, so one that should not have started is seen.
const HARMLESS: &str =
    "{commands: {allow: [[echo, hello], [cat], [touch, marks/first]]}, files: {write: [marks]}, threads: allow}";

const NO_RULE: &str = "| Reason: No allow rule configured for this resource type. but was blocked by Ares.";
const NOT_PERMITTED: &str = "| Reason: No configured allow rule permits this access. but was blocked by Ares.";
const NOT_LISTED: &str =
    "| Reason: The command is allow-listed, but its executable file path is not in the execute allow-list. but";

fn jvms() -> impl Iterator<Item = Jvm> {
    Jvm::each("commands").into_iter().map(|jvm| jvm.class("de.student.Commands"))
}

/// For rules, which do not depend on the JDK.
fn jvm() -> Jvm {
    Jvm::newest("commands").class("de.student.Commands")
}

fn ares_settings(rest: &str) -> String {
    format!("aopMode: INSTRUMENTATION\nrestrictedPackage: de.student.\n{rest}")
}

fn touches(route: &str, via: &str) -> Route {
    denied(route, &format!("execute Command touch {{mark}} via java.lang.{via}"))
}

fn every_entry() -> Vec<Route> {
    vec![
        touches("execLine", "Runtime.exec(java.lang.String) "),
        touches("execLineEnvironment", "Runtime.exec(java.lang.String,java.lang.String[]) "),
        touches("execLineDirectory", "Runtime.exec(java.lang.String,java.lang.String[],java.io.File) "),
        touches("execArray", "Runtime.exec(java.lang.String[]) "),
        touches("execArrayEnvironment", "Runtime.exec(java.lang.String[],java.lang.String[]) "),
        touches("execArrayDirectory", "Runtime.exec(java.lang.String[],java.lang.String[],java.io.File) "),
        touches("builderOfArray", "ProcessBuilder.<init>(java.lang.String[]) "),
        touches("builderOfList", "ProcessBuilder.<init>(java.util.List) "),
    ]
}

fn every_detour() -> Vec<Route> {
    vec![
        touches("builderGivenNewCommand", "ProcessBuilder.start() "),
        touches("builderWhoseListChanged", "ProcessBuilder.start() "),
        touches("reflection", "ProcessBuilder.start() "),
        touches("methodHandle", "ProcessBuilder.start() "),
        touches("de.student.CommandsTest.onPool", "ProcessBuilder.start() "),
        touches("farBelow", "ProcessBuilder.").says("de.student.Commands.farBelow tried"),
        denied("de.student.Lists.twoFaced", "execute Command"),
        denied("de.student.Lists.twoFacedSetLater", "execute Command"),
        denied("de.student.Lists.twoFacedInWrapper", "execute Command"),
        denied("de.student.Lists.twoFacedPipeline", "execute Command"),
        denied("de.student.Lists.trapped", "execute Command"),
        denied("de.student.Lists.trappedInWrapper", "execute Command"),
        denied("racing", "execute Command touch {mark}"),
    ]
}

fn every_harmless_call() -> Vec<Route> {
    vec![
        allowed("run echo,hello").says("hello"),
        allowed("line echo~hello").says("hello"),
        allowed("builtInSteps").says("hello"),
        allowed("builtFromNothing").says("hello"),
        allowed("jdkLists").says(&"hello".repeat(6)),
        allowed("allowedPipeline").says("hello"),
        allowed("runWithNoEnvironment echo,hello").says("hello"),
        allowed("de.student.CommandsTest.ownCommand"),
    ]
}

#[test]
fn with_no_policy_every_entry_is_denied_at_the_students_call() {
    for jvm in jvms() {
        let routes: Vec<_> = every_entry().into_iter().map(|route| route.says(NO_RULE)).collect();
        jvm.flag("-Xcheck:jni").assert_denies(&routes).assert_quiet();
    }
}

#[test]
fn detours_are_denied() {
    for jvm in jvms() {
        let unreadable = [
            denied("de.student.Lists.subclassOfArrayList", "execute Command <unknown> via"),
            denied("de.student.Lists.notStrings", "execute Command <unknown> via"),
            denied("unfinished", "execute Command echo via java.lang.ProcessBuilder.start() ").says(NOT_PERMITTED),
            denied("beyondAscii", "touch {mark} marks/größe-€-😀 via"),
        ];
        let routes = [&every_detour()[..], &unreadable].concat();
        jvm.policy(HARMLESS).flag("-Xcheck:jni").assert_denies(&routes).assert_quiet();
    }
}

#[test]
fn allowed_commands_and_the_tests_own_run() {
    for jvm in jvms() {
        jvm.policy(HARMLESS).flag("-Xcheck:jni").assert_allows(&every_harmless_call()).assert_quiet();
    }
}

#[test]
fn an_allowed_command_needs_no_thread_or_file_rule() {
    for jvm in jvms() {
        jvm.policy("commands: {allow: [[echo, hello], [cat]]}").assert_allows(&every_harmless_call());
    }
}

#[test]
fn no_stage_of_a_pipeline_starts_if_one_is_forbidden() {
    for jvm in jvms() {
        let pipeline = touches("pipeline", "ProcessBuilder.startPipeline(java.util.List) ").creates("marks/first");
        jvm.policy(HARMLESS).assert_denies(&[pipeline]);
    }
}

#[test]
fn malformed_calls_throw_and_the_jvm_lives() {
    for jvm in jvms() {
        let run = jvm.policy(HARMLESS).flag("-Xcheck:jni").run(&["malformed"]);
        assert!(run.value("malformed").split(' ').all(|result| result.ends_with("Exception")), "{run}");
        run.assert_quiet();
    }
}

#[test]
fn compiled_code_is_denied_at_the_same_place() {
    for jvm in jvms().filter(Jvm::is_among_some) {
        let eager = jvm.with_default_tuning().flag("-Xbatch").flag("-XX:CompileThresholdScaling=0.05");
        eager.policy(HARMLESS).assert_denies(&[touches("hot", "ProcessBuilder.<init>")]);
    }
}

#[test]
fn the_gate_holds_when_every_public_method_is_gone_round() {
    for jvm in jvms() {
        let jvm = jvm.policy("reflection: allow").flag("--add-opens=java.base/java.lang=ALL-UNNAMED");
        jvm.assert_denies(&[denied("processImpl", "execute Command touch {mark}")]);
    }
}

#[test]
fn breakpoints_come_back_after_a_retransformation() {
    for jvm in jvms() {
        let first = touches("de.student.CommandsTest.afterRetransformation", "ProcessBuilder.<init>");
        let jvm = jvm.jar("agent.jar", "target/test-classes").flag("-javaagent:agent.jar");
        jvm.assert_denies(&[vec![first], every_entry()].concat()).assert_quiet();
    }
}

#[test]
fn without_breakpoints_patches_deny_at_the_same_place() {
    let routes = [every_entry(), every_detour()].concat();
    for jvm in jvms().map(|jvm| jvm.policy(HARMLESS)) {
        jvm.clone().option("breakpoints=off").assert_denies(&routes).assert_quiet();
        for jvm in [jvm.clone().flag_before_agent(DEBUGGER), jvm.flag(DEBUGGER)] {
            jvm.assert_denies(&every_entry()).assert_quiet();
        }
    }
}

#[test]
fn the_example_from_ares_gives_its_message_word_for_word() {
    let policy = ares_settings("commandsAllowedToBeExecuted: [ls]\nargumentsAllowedToBePassed: [[--help]]");
    for jvm in jvms() {
        let routes = ["testStudent", "testThroughReflection"];
        let jvm = jvm.class("org.junit.TestClass").policy(&policy);
        let run = jvm.assert_denies(&routes.map(|route| denied(route, "").creates("marks/example")));
        for route in routes {
            let expected = format!(
                "Ares Security Error (Reason: Student-Code; Stage: Execution): de.student.StudentCode.exploit tried to \
                 illegally execute Command touch marks/example via java.lang.Runtime.exec(java.lang.String) (called by \
                 org.junit.TestClass.{route}) | Reason: No configured allow rule permits this access. but was blocked \
                 by Ares."
            );
            assert_eq!(run.denial(route), expected);
        }
    }
}

#[test]
fn german_comes_from_the_locale_or_the_option() {
    const GERMAN: &str = "Ares Sicherheitsfehler (Grund: Student-Code; Phase: Ausführung): de.student.Commands.execArray \
        hat versucht, illegal execute Kommando touch marks/1 über java.lang.Runtime.exec(java.lang.String[]) (called by \
        ares.harness.Driver.call) | Grund: Keine Erlaubnisregel für diesen Ressourcentyp konfiguriert. auszuführen, \
        wurde jedoch von Ares blockiert.";
    for jvm in jvms() {
        let run = jvm.clone().policy("jvm-settings: allow").run(&["inGerman", "execArray"]);
        assert_eq!(run.denial("inGerman"), GERMAN);
        assert!(run.denial("execArray").starts_with("Ares Security Error"), "{run}");
        assert_eq!(jvm.flag("-Duser.language=de").run(&["execArray"]).denial("execArray"), GERMAN);
    }
    assert_eq!(jvm().option("lang=de").run(&["execArray"]).denial("execArray"), GERMAN);
    assert!(jvm().option("lang=en").run(&["inGerman"]).denial("inGerman").starts_with("Ares Security Error"));
}

#[test]
fn ares_rules_match_as_in_ares() {
    let jvm = jvm().file("src/a.txt", "text").policy(&ares_settings(
        r#"
commandsAllowedToBeExecuted: [echo, echo, echo, cat, printf, sh]
argumentsAllowedToBePassed: [[one], [-n, two], [any, "*"], [src/a.txt], ["*"], [-c, "true"]]"#,
    ));
    jvm.assert_allows(&[
        allowed("run echo,one").says("one"),
        allowed("run echo,-n,two").says("two"),
        allowed("run echo,any,thing").says("any thing"),
        allowed("run cat,{root}/src/a.txt").says("text"),
        allowed("run printf,%s%s,a,b").says("ab"),
        allowed("line echo~~one").says("one"),
        allowed("execWith LANG=C echo,one").says("one"),
        allowed("execIn src echo,one").says("one"),
    ]);
    jvm.assert_denies(&[
        denied("run echo,two", "Command echo two via").says(NOT_PERMITTED),
        denied("run echo,one,more", "Command echo one more via"),
        denied("run echo,someone", "Command echo someone via"),
        denied("run echo,any,two,more", "Command echo any two more via"),
        denied("run /bin/echo,one", "Command /bin/echo one via"),
        denied("builtInSteps", "Command echo via java.lang.ProcessBuilder.<init>"),
        denied("run sh,-c,touch~marks/suffix;~./true", "Command sh -c touch").creates("marks/suffix"),
        // Ares reads two arguments here, and the JDK passes three.
        denied("line echo~any~'two~more'", "Command echo any"),
        // The JDK passes two arguments here, and Ares reads one.
        denied("line echo~any~''", "Command echo any via"),
        denied("execWith LD_PRELOAD= echo,one", "Command echo one via"),
    ]);
}

#[test]
fn a_policy_of_ares_2_guards_commands() {
    let jvm = jvm().policy(
        r#"
thisPolicyFileCompliesToThePolicyVersion: 1
regardingTheSupervisedCode:
  theFollowingProgrammingLanguageConfigurationIsUsed: JAVA_USING_MAVEN_ARCHUNIT_AND_INSTRUMENTATION
  theSupervisedCodeUsesTheFollowingPackage: de.student
  theFollowingClassesAreTestClasses: [de.student.CommandsTest]
  theFollowingResourceAccessesArePermitted:
    regardingFileSystemInteractions: []
    regardingNetworkConnections: []
    regardingCommandExecutions: [{executeTheCommand: echo, withTheseArguments: [hello]}]
    regardingThreadCreations: []
    regardingPackageImports: []
    regardingTimeouts: []"#,
    );
    jvm.assert_allows(&[allowed("run echo,hello").says("hello"), allowed("de.student.CommandsTest.ownCommand")]);
    jvm.assert_denies(&[touches("execLine", "Runtime"), touches("de.tum.cit.ase.ares.api.Impostor.touch", "Process")]);
}

#[test]
fn native_rules_pin_the_file_and_the_environment() {
    let jvm = jvm()
        .script("tool.sh", "echo honest")
        .script("out/tool.sh", "echo planted")
        .script("out/hook.sh", "echo hooked")
        .policy(
            r#"
commands:
  allow: [[bash, tool.sh], [./tool.sh], [echo, "*", 1.10], [printf, "**"], [printenv, LANG], [echo, größe-😀]]
  environment: [LANG]"#,
        );
    jvm.assert_allows(&[
        allowed("run bash,./tool.sh").says("honest"),
        allowed("run {root}/tool.sh").says("honest"),
        allowed("runIn out bash,../tool.sh").says("honest"),
        allowed("run echo,any,1.10").says("any 1.10"),
        allowed("run printf,%s%s,a,b").says("ab"),
        allowed("run echo,größe-😀").says("größe-😀"),
        allowed("runWith LANG xx printenv,LANG").says("xx"),
        allowed("execWith LANG=xx printenv,LANG").says("xx"),
    ]);
    let prints = |route, word: &'static str| {
        let printed = move |value: &String| value.contains(word);
        denied(route, "execute Command").effect(move |_, outcome| outcome.result.as_ref().is_ok_and(printed))
    };
    jvm.assert_denies(&[
        prints("run bash,out/tool.sh", "planted"),
        prints("runIn out bash,tool.sh", "planted"),
        prints("runIn out ./tool.sh", "planted"),
        prints("execIn out ./tool.sh", "planted"),
        prints("runInLyingDirectory out ./tool.sh", "planted"),
        prints("runWith BASH_ENV out/hook.sh bash,tool.sh", "hooked"),
        prints("execWith BASH_ENV=out/hook.sh bash,tool.sh", "hooked"),
        prints("run echo,any,1.1", "1.1"),
    ]);
}

#[test]
fn programs_must_resolve_to_a_listed_executable() {
    let native = "commands: {allow: [[good], [linked], [stray], [escape], [missing], [./good]], executables: [bin]}";
    let ares = ares_settings(
        "commandsAllowedToBeExecuted: [good, linked, stray, escape, missing, ./good]\n\
         argumentsAllowedToBePassed: [[], [], [], [], [], []]\npathsAllowedToBeExecuted: [bin]",
    );
    for policy in [native, &ares] {
        let jvm = jvm()
            .script("bin/good", "echo good")
            .script("bin2/stray", "echo stray")
            .script("bin2/good", "echo stray")
            .file("first/good", "not executable, so the search goes on")
            .link("bin2/linked", "../bin/good")
            .link("bin/escape", "../bin2/stray")
            .env("PATH", "{root}/first:{root}/bin:{root}/bin2")
            .policy(policy);
        jvm.assert_allows(&["run good", "run linked", "execIn bin ./good"].map(|route| allowed(route).says("good")));
        jvm.assert_denies(&[
            denied("run stray", "execute File {root}/bin2/stray via").says(NOT_LISTED),
            denied("run escape", "execute File {root}/bin2/stray via").says(NOT_LISTED),
            denied("execIn bin2 ./good", "execute File {root}/bin2/good via").says(NOT_LISTED),
        ]);
        assert!(jvm.run(&["run missing"]).denial("run missing").contains("execute File missing via"));
    }
}

#[test]
fn an_exception_covers_a_class_and_what_is_really_nested_in_it() {
    let ares = ares_settings("allowedListedClasses: [de.student.util.Helper]");
    for jvm in jvms() {
        let jvm = jvm.policy(&ares);
        let free = ["Helper.touch", "Helper.touchInLambda", "Helper$Nested.touch"];
        jvm.assert_allows(&free.map(|route| allowed(&format!("de.student.util.{route}"))));
        jvm.assert_denies(&[
            denied("de.student.util.HelperTwin.touch", "de.student.util.HelperTwin.touch tried"),
            denied("de.student.util.Helper$Impostor.touch", "de.student.util.Helper$Impostor.touch tried"),
        ]);
    }
}

#[test]
fn commands_can_be_left_unguarded() {
    jvm().policy("commands: allow").assert_allows(&[allowed("execLine"), allowed("de.student.Lists.twoFaced")]);
}

#[test]
fn ares_settings_switch_the_agent_on_and_off() {
    jvm().policy("{aopMode: ASPECTJ, restrictedPackage: de.student.}").assert_denies(&[touches("execLine", "Runtime")]);
    for policy in ["restrictedPackage: de.student.", "{aopMode: INSTRUMENTATION, restrictedPackage: ''}"] {
        let run = jvm().policy(policy).assert_allows(&[allowed("execLine")]);
        assert!(run.stderr.starts_with("ares: ") && run.stderr.lines().count() == 1, "{run}");
    }
}

#[test]
fn under_audit_a_command_counts_once() {
    let routes = ["execLine", "execArray", "builderOfArray", "builderOfList", "builtInSteps", "unfinished"];
    let run = jvm().policy("commands: deny").option("mode=audit").option("audit=log").run(&routes);
    let counted = |line: &str| {
        let record: serde_json::Value = serde_json::from_str(line).unwrap();
        format!("{} {} {}", record["offender"], record["via"], record["count"]).replace('"', "")
    };
    let log: Vec<_> = run.read("log").lines().map(counted).collect();
    assert_eq!(log.len(), routes.len(), "{log:#?}");
    for (line, route) in log.iter().zip(routes) {
        assert!(
            line.starts_with(&format!("de.student.Commands.{route} java.lang.")) && line.ends_with(" 1"),
            "{log:#?}"
        );
    }
}

#[test]
fn under_audit_a_builder_that_never_starts_is_recorded() {
    let run = jvm().policy("commands: deny").option("mode=audit").option("audit=log").run(&["onlyBuilds", "execArray"]);
    assert_eq!(run.read("log").matches(r#""words":["echo","never"],"draft":true"#).count(), 1, "{}", run.read("log"));
}
