//! What trusted libraries may do for themselves, though supervised code has called them.

use ares_jvm::Stack;
use ares_policy::Policy;

use super::Enforcer;

impl Enforcer {
    /// Whether a library whose rules pass `test` lies between the call and the nearest supervised code.
    pub(super) fn is_in_library(&self, stack: &Stack<'_>, test: impl Fn(&Policy) -> bool) -> bool {
        let table = self.agent.sandboxes.all();
        if table.libraries.is_empty() {
            return false;
        }
        let classes = self.attribution.callers(stack).libraries().unwrap_or_default();
        table.libraries.iter().any(|library| classes.iter().any(|class| library.has(class)) && test(&library.rules))
    }

    /// Whether a socket that is made now is the host's, as one of its connection pool is.
    pub fn is_making_hosts_socket(&self, stack: &Stack<'_>) -> bool {
        self.is_in_library(stack, |library| library.network.rules().is_none_or(|network| !network.rules.is_empty()))
    }
}
