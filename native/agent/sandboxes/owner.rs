//! Whose an object is that acts later for whoever has made it.

use super::SandboxId;

/// The sandbox that made an object, and where.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Owner {
    pub sandbox: SandboxId,
    /// False for a pool whose threads the policy does not count.
    pub is_counted: bool,
    /// Its number among the call sites that the table of owners keeps.
    pub call_site: u16,
}

impl Owner {
    pub fn uncounted(self) -> Self {
        Self { is_counted: false, ..self }
    }
}

/// The sorts of such objects.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Owned {
    Thread,
    Pool,
    Loader,
    Proxy,
    /// Runs a method that its data chooses.
    Adapter,
    /// Has been handed to another thread.
    Task,
}
