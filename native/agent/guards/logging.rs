//! Calls with which supervised code could choose a logging library's settings.

use super::{Call, Hook, patch};
use crate::hooks::{Outcome, Stop};
use crate::watch::Topic::Ownership;

#[rustfmt::skip]
pub const HOOKS: &[Hook] = &[
    patch(Ownership, "java/util/logging/LogManager", "readConfiguration|updateConfiguration(Ljava/io/InputStream;", configure),
    patch(Ownership, "java/net/URLStreamHandler", "<init>(", make_url_handler),
];

fn configure(call: &Call<'_>) -> Outcome {
    call.attribution.note_logging_configurer(call.callers().making_sandbox()?);
    Ok(())
}

/// A URL's handler can make up settings, and can take back the property that named them before anybody looks.
fn make_url_handler(call: &Call<'_>) -> Outcome {
    let subclass = call.callers().at(1)?.ok_or(Stop::Unreadable)?;
    call.attribution.note_logging_configurer(subclass.author.sandbox());
    Ok(())
}
