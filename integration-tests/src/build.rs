//! Builds what is tested, since `cargo test` builds neither a `cdylib` nor another package's program.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use crate::succeed;

/// The root of the checkout.
pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("this crate lies in the workspace")
}

/// Cargo's output folder.
pub fn target_dir() -> PathBuf {
    repository().join(env::var_os("CARGO_TARGET_DIR").unwrap_or_else(|| "target".into()))
}

/// `libares.so`, built on first use.
pub fn agent() -> &'static Path {
    static AGENT: LazyLock<PathBuf> = LazyLock::new(|| BUILT.join("libares.so"));
    &AGENT
}

/// The `ares` command, built on first use, with the agent beside it.
pub fn cli() -> &'static Path {
    static CLI: LazyLock<PathBuf> = LazyLock::new(|| BUILT.join("ares"));
    &CLI
}

/// The folder that holds both.
static BUILT: LazyLock<PathBuf> = LazyLock::new(|| {
    if let Some(folder) = env::var_os("ARES_TEST_BUILD") {
        return repository().join(folder);
    }
    let release = !cfg!(debug_assertions) || env::var("ARES_TEST_RELEASE").is_ok_and(|value| value == "1");
    // With the targets of `cargo test --workspace`, the dependencies keep their features and are not built again.
    let debug = ["--workspace", "--lib", "--bins", "--tests"];
    let (arguments, folder) = if release { (&["--release"][..], "release") } else { (&debug[..], "debug") };
    let mut cargo = Command::new(env!("CARGO"));
    succeed(cargo.current_dir(repository()).arg("build").args(arguments).arg("--target-dir").arg(target_dir()));
    target_dir().join(folder)
});
