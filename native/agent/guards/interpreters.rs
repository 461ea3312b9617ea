//! What a script can hand to a thread that is not its own, or do to the host's class loader, with no frame of its own.

use ares_jvm::Field;
use ares_policy::Request;

use super::owned_objects::own_instance;
use super::receivers::expect_owned;
use super::{Call, Hook, patch};
use crate::attribution::Owned;
use crate::hooks::Outcome;
use crate::watch::Topic::Ownership;

#[rustfmt::skip]
pub const HOOKS: &[Hook] = &[
    patch(Ownership, "java/net/URLClassLoader", "addURL(", extend_loader),
];

static SEARCH_PATH: Field = Field::new("java/net/URLClassLoader", "ucp");

pub fn make_function(call: &Call<'_>) -> Outcome {
    call.attribution.owners.set_trusted(&call.this()?)?;
    own_instance(call, Owned::Adapter)
}

pub fn copy_function(call: &Call<'_>) -> Outcome {
    let (function, owners) = (call.this()?, &call.attribution.owners);
    // One that was compiled from a closure's text has frames that say whose it is.
    if !owners.is_marked(&function)? {
        return Ok(());
    }
    let owner = call.callers().maker()?.map(|maker| owners.for_maker(maker)).or(owners.of(&function)?);
    let Some(owner) = owner else { return Ok(()) };
    call.attribution.note_copy(&function.class()?, owner)?;
    Ok(expect_owned(call, function.class()?)?)
}

/// Groovy's and PF4J's loaders make `addURL` public. A trusted loader would fetch from there, and trust what it finds.
fn extend_loader(call: &Call<'_>) -> Outcome {
    let Some(maker) = call.callers().maker()? else { return Ok(()) };
    let (loader, owners) = (call.this()?, &call.attribution.owners);
    if call.attribution.sandbox_of_loader(&loader)? != Some(maker.sandbox) {
        let request = Request::Reflection("java.net.URLClassLoader.addURL".to_owned());
        return call.enforcer.check_by(&call.stack, &request, maker);
    }
    let owner = owners.for_maker(maker);
    owners.set(Owned::Loader, &SEARCH_PATH.require(&loader)?, owner)?;
    owners.set(Owned::Loader, &loader, owner)?;
    Ok(expect_owned(call, loader.class()?)?)
}
