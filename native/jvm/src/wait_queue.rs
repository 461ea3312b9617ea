//! Takes a thread out of the queue of a lock of `java.util.concurrent`, as the lock does for a waiter that gives up.
//!
//! A waiter that is thrown out with its node still there would keep all later ones waiting for ever.

use std::iter;

use super::{Field, Object, Result, Thread};

static BLOCKER: Field = Field::new("java/lang/Thread", "parkBlocker");

/// The bits of a node's status.
const CANCELLED: i32 = i32::MIN;
const AWAITS_CONDITION: i32 = 2;

impl<'e> Thread<'e> {
    /// The lock, condition or future for which it is parked.
    pub fn blocker(&self) -> Result<Option<Object<'e>>> {
        BLOCKER.get(self)
    }

    /// For the current thread, between two parks for `blocker`. False if it has to go on waiting.
    pub fn leave_queue(&self, blocker: &Object<'e>) -> Result<bool> {
        let class = blocker.class()?;
        let queues = ["AbstractQueuedSynchronizer", "AbstractQueuedLongSynchronizer", "StampedLock"];
        let mut queues = queues.iter().map(|name| class.jdk_ancestor(&format!("java/util/concurrent/locks/{name}")));
        let Some(queue) = queues.find_map(|found| found.ok()?) else { return self.leave_condition(blocker) };
        let Some(node) = self.node(blocker.field_of(&queue, "tail")?, "prev") else { return Ok(false) };
        self.env().with(|env| {
            env.set_field(node.as_jni(), "waiter", "Ljava/lang/Thread;", (&jni::objects::JObject::null()).into())?;
            env.set_field(node.as_jni(), "status", "I", CANCELLED.into())
        })?;
        blocker.call_private(&queue, c"cleanQueue").map(|()| true)
    }

    /// A signal that has got to the node first must not be lost.
    fn leave_condition(&self, blocker: &Object<'e>) -> Result<bool> {
        // A future, a phaser and a pool do without a waiter that has gone.
        if !blocker.class()?.internal_name()?.ends_with("Synchronizer$ConditionObject") {
            return Ok(true);
        }
        let first = blocker.field("firstWaiter")?;
        let Some(node) = self.node(first, "nextWaiter") else { return Ok(false) };
        let unset = [AWAITS_CONDITION.into()];
        let status = self.env().with(|env| env.call_method(node.as_jni(), "getAndUnsetStatus", "(I)I", &unset)?.i())?;
        Ok(status & AWAITS_CONDITION != 0)
    }

    fn node(&self, first: Option<Object<'e>>, link: &'static str) -> Option<Object<'e>> {
        let mut nodes = iter::successors(first, |node| node.field(link).ok()?);
        nodes.find(|node| matches!(node.field("waiter"), Ok(Some(waiter)) if waiter.is_same(self)))
    }
}
