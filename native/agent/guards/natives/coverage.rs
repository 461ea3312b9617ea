//! Compares the methods of every JDK at hand with the tables.

use std::collections::BTreeSet;

use ares_integration_tests::{Jdk, Jvm, allowed, jdks, repository, succeed};

use super::{Treatment, harmless};
use crate::guards::{self, Hook};
use crate::hooks::{Hooks, Kind, TESTED_RELEASES};

fn all() -> impl Iterator<Item = &'static Hook> {
    guards::HOOKS.iter().copied().flatten()
}

fn treatment(class: &str, name: &str, descriptor: &str) -> Treatment {
    let hooks = Hooks::new(Box::leak(Box::default()), all().filter(|hook| hook.class == class));
    super::treatment(&hooks, class, name, descriptor)
}

/// Class, name and descriptor of each native method in the JDK's image.
fn natives(jdk: &Jdk) -> Vec<[String; 3]> {
    let lister = repository().join("integration-tests/tools/ListNatives.java");
    let listing = succeed(jdk.tool("java").arg("-XX:TieredStopAtLevel=1").arg(lister));
    listing.lines().map(|line| line.split(' ').map(str::to_owned).collect::<Vec<_>>().try_into().unwrap()).collect()
}

#[test]
fn every_watched_native_is_gated_or_harmless_and_every_gate_has_its_native() {
    for jdk in jdks() {
        let natives = natives(jdk);
        let watched = natives.iter().filter(|[class, ..]| harmless::is_watched(class));
        assert!(watched.count() > 350, "{jdk} lists too few natives for the list to be whole");

        let is_unknown =
            |[class, name, descriptor]: &&[String; 3]| matches!(treatment(class, name, descriptor), Treatment::Unknown);
        let unknown: Vec<String> = natives.iter().filter(is_unknown).map(|native| native.join(" ")).collect();
        assert!(unknown.is_empty(), "{jdk} has natives that are neither gated nor harmless: {unknown:#?}");

        let gates = all().filter(|hook| hook.kind == Kind::Gate && hook.releases.contains(&jdk.release));
        let idle: BTreeSet<String> = gates
            .filter(|hook| {
                !natives.iter().any(|[class, name, descriptor]| {
                    hook.class == class && hook.has_name(name) && hook.has_descriptor(descriptor)
                })
            })
            .map(|hook| hook.to_string())
            .collect();
        assert!(
            idle.is_empty() || !TESTED_RELEASES.contains(&jdk.release),
            "{jdk} lacks the natives of these gates: {idle:#?}"
        );
    }
}

#[test]
fn a_new_native_or_a_changed_descriptor_is_unknown() {
    assert!(matches!(treatment("java/io/FileInputStream", "open1", "(Ljava/lang/String;)V"), Treatment::Unknown));
    assert!(matches!(treatment("java/io/FileInputStream", "open0", "(Ljava/lang/String;I)V"), Treatment::Unknown));
    assert!(matches!(treatment("sun/nio/fs/IoUring", "submit", "(J)I"), Treatment::Unknown));
    assert!(matches!(treatment("java/io/FileInputStream", "open0", "(Ljava/lang/String;)V"), Treatment::Gated(_)));
    assert!(matches!(treatment("java/util/zip/CRC32", "update", "(II)I"), Treatment::Left));
}

/// The agent stops if a method is missing, and the JVM if a patch does not verify.
#[test]
fn every_patch_fits_its_class() {
    for jvm in Jvm::each("patches") {
        let patches = all()
            .filter(|hook| hook.kind != Kind::Gate && !hook.is_in_library && hook.releases.contains(&jvm.jdk.release));
        let classes: BTreeSet<_> = patches.map(|hook| hook.class.replace('/', ".")).collect();
        let classes: Vec<_> = classes.into_iter().filter(|class| !class.starts_with("java.ares.")).collect();
        let route = allowed(&format!("de.tests.Jdk.link {}", classes.join(","))).says(&classes.len().to_string());
        jvm.policy("jvm-settings: deny").flag("-Xverify:all").in_every_setting().assert_allows(&[route]);
    }
}
