//! Makes each denial a Flight Recorder event, once somebody uses the recorder.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use ares_jvm::{Env, EventType, FlightEvent};
use ares_policy::DEFAULT_SANDBOX;
use ares_policy::audit::Denial;
use ares_policy::message::printable;

use crate::log;

const FIELDS: usize = 7;

const DENIAL: EventType<FIELDS> = EventType {
    name: "ares.Denial",
    label: "Denial",
    description: "Supervised code tried something that its policy does not allow",
    category: "ares",
    fields: [
        ("sandbox", "Sandbox"),
        ("kind", "Kind"),
        ("action", "Action"),
        ("target", "Target"),
        ("caller", "Caller"),
        ("via", "Via"),
        ("mode", "Mode"),
    ],
};

#[derive(Default)]
pub struct FlightRecorder {
    is_claimed: AtomicBool,
    event: OnceLock<FlightEvent<FIELDS>>,
}

impl FlightRecorder {
    /// Registers the event. It runs Java code, so a thread that comes second does not wait for the first.
    pub fn prepare(&self, env: Env<'_>) {
        if self.is_claimed.swap(true, Ordering::AcqRel) {
            return;
        }
        match FlightEvent::define(env, &DENIAL) {
            Ok(event) => drop(self.event.set(event)),
            Err(cause) => {
                self.is_claimed.store(false, Ordering::Release);
                log::warn(format_args!("this flight recording will lack the denials: {cause}"));
            }
        }
    }

    pub(super) fn is_in_use(&self) -> bool {
        self.event.get().is_some()
    }

    pub(super) fn commit(&self, env: Env<'_>, denial: &Denial) {
        let values = || {
            let sandbox = denial.details.sandbox.as_deref().unwrap_or(DEFAULT_SANDBOX);
            let kind = serde_json::to_value(denial.kind).unwrap_or_default();
            let kind = kind.as_str().unwrap_or_default();
            let mode = if denial.enforced { "enforce" } else { "audit" };
            // `jfr print` hands a text to the terminal as it is.
            [sandbox, kind, &denial.action, &denial.target, &denial.offender, &denial.via, mode].map(printable)
        };
        // If this fails, as on a full stack, one event is lost. The verdict stands.
        let _ = self.event.get().filter(|_| !env.has_exception()).map(|event| event.commit(env, values));
    }
}
