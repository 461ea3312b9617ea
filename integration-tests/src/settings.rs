//! The settings in which the guards must hold just as they do by default.

use std::fs;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::PathBuf;
use std::process::Command;

use crate::fixtures::cached;
use crate::{DEBUGGER, Jvm, has_tool, newest_jdk, repository, succeed};

/// The native agent of `tools/retransformer.c`. `None`, said loudly, without a C compiler.
pub fn retransformer() -> Option<PathBuf> {
    c_library("retransformer")
}

/// The same for any file of C in `tools`.
pub fn c_library(name: &str) -> Option<PathBuf> {
    let source = repository().join(format!("integration-tests/tools/{name}.c"));
    let key = BuildHasherDefault::<DefaultHasher>::new().hash_one(fs::read(&source).expect("the source is there"));
    let build = |folder: &std::path::Path| {
        let includes = ["include", "include/linux"].map(|it| format!("-I{}", newest_jdk().home.join(it).display()));
        let mut cc = Command::new("cc");
        succeed(cc.args(["-shared", "-fPIC"]).args(includes).arg(&source).arg("-o").arg(folder.join("agent.so")));
    };
    has_tool("cc").then(|| cached(&format!("{name}-{key:016x}"), build).join("agent.so"))
}

impl Jvm {
    /// This JVM in each further setting that it is to try, with the setting's name. Only the newest JDK tries them one by one.
    pub(crate) fn in_other_settings(&self) -> Vec<(&'static str, Self)> {
        if !self.tries_every_setting {
            return Vec::new();
        }
        let debugged = |jvm: Self| jvm.flag(DEBUGGER);
        let without_breakpoints = |jvm: Self| jvm.option("breakpoints=off");
        let retransformed = |jvm: Self| match retransformer() {
            Some(agent) => jvm.flag(&format!("-agentpath:{}", agent.display())),
            None => jvm,
        };
        if self.jdk.release < newest_jdk().release {
            return vec![("in all other settings at once", debugged(retransformed(without_breakpoints(self.clone()))))];
        }
        vec![
            ("beside a debugger", debugged(self.clone())),
            ("after a native agent's retransformation", retransformed(self.clone())),
            ("with breakpoints=off", without_breakpoints(self.clone())),
        ]
    }
}
