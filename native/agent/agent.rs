//! What every layer knows: the options, the sandboxes and the audit log.

use std::sync::atomic::AtomicBool;
use std::sync::{Arc, OnceLock};

use ares_jvm::os::confine::Support;
use ares_policy::Site;
use ares_policy::roles::Roles;

use crate::audit::AuditLog;
use crate::options::{Mode, Options};
use crate::sandboxes::Sandboxes;
use crate::threads::Threads;
use crate::watch::{Condition, Watch};

pub struct Agent {
    pub options: Options,
    pub wants_breakpoints: bool,
    pub site: Arc<Site>,
    pub sandboxes: Sandboxes,
    pub watch: Watch,
    pub audit: Option<AuditLog>,
    pub roles: Roles,
    pub threads: Threads,
    /// What the kernel can hold a child to. It is tried once a policy asks for that.
    pub kernel: OnceLock<Support>,
    /// Whether the user has been told what it cannot.
    pub has_named_lacks: AtomicBool,
}

impl Agent {
    /// False under `mode=audit`.
    pub fn enforces(&self) -> bool {
        self.options.mode == Mode::Enforce
    }

    pub fn has_supervised_class(&self) -> bool {
        self.watch.holds(Condition::SupervisedClass)
    }
}
