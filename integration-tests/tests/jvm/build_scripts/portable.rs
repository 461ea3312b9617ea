//! `scripts/check-portable` finds each fault for which it holds a release back.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use ares_integration_tests::{has_tool, succeed};

use super::{refusal, script};

const AGENT: &str = "int puts(const char *); int Agent_OnLoad(void) { return puts(\"\"); }";

fn library(folder: &Path, name: &str, source: &str, flags: &[&str]) -> PathBuf {
    fs::write(folder.join("source.c"), source).unwrap();
    succeed(Command::new("cc").current_dir(folder).args(["-shared", "-fPIC", "source.c", "-o", name]).args(flags));
    folder.join(name)
}

/// A library that needs the symbol version `version`, which a stand-in for one of glibc's libraries has.
fn needing(folder: &Path, version: &str) -> PathBuf {
    fs::write(folder.join("versions"), format!("{version} {{ global: recent; }};")).unwrap();
    let flags = ["-Wl,--version-script=versions,-soname=libutil.so.1"];
    library(folder, "stand-in.so", "int recent(void) { return 0; }", &flags);
    library(folder, version, "int recent(void); int Agent_OnLoad(void) { return recent(); }", &["stand-in.so"])
}

#[test]
fn refuses_each_fault_and_nothing_else() {
    if !has_tool("cc") || !has_tool("readelf") {
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let good = library(folder, "good.so", AGENT, &[]);
    succeed(script("check-portable").args([&good, &needing(folder, "GLIBC_2.28"), &needing(folder, "GLIBC_2.9")]));

    let faults = [
        (library(folder, "open.so", &format!("{AGENT} int secret;"), &[]), "exports Agent_OnLoad secret,"),
        (library(folder, "closed.so", AGENT, &["-fvisibility=hidden"]), "exports nothing"),
        (library(folder, "needy.so", AGENT, &["-Wl,--no-as-needed", "good.so"]), "needs good.so"),
        (library(folder, "rooted.so", AGENT, &["-Wl,-rpath=/build"]), "a folder of its own"),
        (needing(folder, "GLIBC_2.29"), "needs glibc 2.29"),
        (needing(folder, "GLIBC_ABI_DT_RELR"), "needs glibc ABI_DT_RELR"),
        (folder.join("source.c"), "not an ELF file"),
    ];
    for (file, fault) in faults {
        let (_, stderr) = refusal(script("check-portable").arg(file));
        assert!(stderr.contains(fault), "expected `{fault}` in: {stderr}");
    }
    let (_, stderr) = refusal(script("check-portable").args([good, needing(folder, "GLIBC_2.34")]));
    assert!(stderr.contains("needs glibc 2.34"), "a program is checked too: {stderr}");
}
