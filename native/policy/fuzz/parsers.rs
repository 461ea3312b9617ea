//! Feeds one text to every parser: as a policy, as an endpoint, as a command line and as a path.

#![no_main]

use std::path::Path;
use std::sync::{Arc, LazyLock};

use ares_policy::command_line::{split_as_jdk, split_quoted};
use ares_policy::message::printable;
use ares_policy::rules::commands::{Command, Launch};
use ares_policy::{look_up, Policy, Request, Site, paths, read};

static SITE: LazyLock<Arc<Site>> =
    LazyLock::new(|| Arc::new(Site::new("/no/project".into(), "/no/jdk".into(), "/no/home".into(), "/no/tmp".into())));

libfuzzer_sys::fuzz_target!(|text: &str| {
    read::is_endpoint(text);
    assert!(split_quoted(text).iter().chain(&split_as_jdk(text)).all(|word| !word.is_empty()));

    let path = SITE.project_root.join(text);
    if let Some(resolved) = paths::resolve(&path).filter(|resolved| resolved.links.is_empty()) {
        assert_eq!(resolved.real, paths::normalise(&path));
    }

    match Policy::parse(text, Path::new("p"), SITE.clone()) {
        Ok(policy) => {
            for rule in policy.commands.rules().iter().flat_map(|commands| &commands.allow) {
                let words = rule.0.iter().map(|word| word.text().to_owned()).collect();
                let _ = policy.decide(&Request::Command(Command { words, launch: Some(Launch::default()) }), look_up::never);
            }
        }
        Err(error) => {
            let error = error.to_string();
            assert!(error.split('\n').all(|line| printable(line) == line), "unsafe to print: {error:?}");
            assert!(error.contains('^') || error.contains("aliases"), "no place: {error}");
        }
    }
});
