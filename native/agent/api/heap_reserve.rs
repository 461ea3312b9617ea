//! Frees some memory at the moment that the heap runs out. JUnit needs it to pass the error on: a class whose initialiser
//! meets a full heap is broken for all later tests.

use std::sync::Mutex;

use ares_jvm::{Env, Layouts, Object, Result, Weak, vm};

use crate::sync::lock;

/// The object in whose fields the shim keeps that memory.
#[derive(Default)]
pub struct HeapReserve(Mutex<Option<Weak>>);

impl HeapReserve {
    pub fn keep(&self, holder: &Object<'_>) -> Result<()> {
        lock(&self.0).replace(holder.downgrade()?).iter_mut().for_each(|earlier| earlier.release(holder.env()));
        vm::watch_heap()
    }

    pub fn release(&self, env: Env<'_>) {
        let Some(holder) = lock(&self.0).as_ref().and_then(|holder| holder.upgrade(env)) else { return };
        for slot in Layouts::default().slots(&holder).unwrap_or_default() {
            slot.clear();
        }
    }
}
