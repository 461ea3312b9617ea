//! What trusted libraries may do for themselves, though supervised code has called them.

use ares_jvm::Stack;
use ares_policy::Policy;

use super::Enforcer;

impl Enforcer {
    /// Whether a library whose rules pass `test` lies between the call and the nearest supervised code.
    pub(super) fn is_in_library(&self, stack: &Stack<'_>, test: impl Fn(&Policy) -> bool) -> bool {
        self.with_library(stack, test, |_| ()).is_some()
    }

    /// The rules of the first such library.
    pub(super) fn library_rules(&self, stack: &Stack<'_>, test: impl Fn(&Policy) -> bool) -> Option<Policy> {
        self.with_library(stack, test, Policy::clone)
    }

    fn with_library<T>(&self, stack: &Stack<'_>, test: impl Fn(&Policy) -> bool, read: fn(&Policy) -> T) -> Option<T> {
        let table = self.agent.sandboxes.all();
        if table.libraries.is_empty() {
            return None;
        }
        let classes = self.attribution.callers(stack).libraries().unwrap_or_default();
        let mut between = table.libraries.iter().filter(|library| classes.iter().any(|class| library.has(class)));
        between.find(|library| test(&library.rules)).map(|library| read(&library.rules))
    }

    pub fn is_in_any_library(&self, stack: &Stack<'_>) -> bool {
        self.is_in_library(stack, |_| true)
    }

    /// Whether a class loader that is made now is the host's, as that of a page which a server has compiled is.
    pub fn is_making_hosts_loader(&self, stack: &Stack<'_>) -> bool {
        self.is_in_library(stack, |library| library.files.rules().is_none_or(|files| !files.grants.is_empty()))
    }

    /// Whether a socket that is made now is the host's, as one of its connection pool is.
    pub fn is_making_hosts_socket(&self, stack: &Stack<'_>) -> bool {
        self.is_in_library(stack, |library| library.network.rules().is_none_or(|network| !network.rules.is_empty()))
    }
}
