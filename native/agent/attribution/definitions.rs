//! Sees each class that is about to be defined, and refuses a supervised one that would shadow a trusted one.

use std::sync::Mutex;

use ares_policy::message::printable;

use super::classes::{self, Author};
use super::maker;
use super::neighbours::Neighbours;
use super::places::{self, Place};
use crate::hooks::{Call, Hook, Outcome, Stop, gate};
use crate::jvmti::{Object, Result};
use crate::state::Topic::{Always, Ownership};
use crate::state::lock;
use crate::{bridge, log};

#[rustfmt::skip]
pub const HOOKS: &[Hook] = &[
    gate(Always, "java/lang/ClassLoader", "defineClass1(Ljava/lang/ClassLoader;Ljava/lang/String;[BIILjava/security/ProtectionDomain;Ljava/lang/String;)", by_loader),
    gate(Always, "java/lang/ClassLoader", "defineClass2(Ljava/lang/ClassLoader;Ljava/lang/String;Ljava/nio/ByteBuffer;IILjava/security/ProtectionDomain;Ljava/lang/String;)", by_loader),
    gate(Ownership, "java/lang/ClassLoader", "defineClass0(Ljava/lang/ClassLoader;Ljava/lang/Class;Ljava/lang/String;[BIILjava/security/ProtectionDomain;ZILjava/lang/Object;)", by_lookup),
    gate(Ownership, "jdk/internal/misc/Unsafe", "defineClass0(Ljava/lang/String;[BIILjava/lang/ClassLoader;Ljava/security/ProtectionDomain;)", |call| past_loader(call, 4, 0)),
];

/// Among the flags of `defineClass0`. Nobody can find such a class by its name.
const HIDDEN: i32 = 0x2;

static REPORTED: Mutex<Vec<String>> = Mutex::new(Vec::new());

/// For a class that a loader has found, in the place that its protection domain names.
fn by_loader(call: &Call<'_>) -> Outcome {
    classes::announce(None);
    // A class that could not be compared is not defined, whoever asks for it.
    let Some((place, name)) = found(call).map_err(|_| Stop::Thrown)? else { return Ok(()) };
    refuse_shadow(call, 0, Ok(place.neighbours), &name)?;
    classes::announce(Some((place, &name)));
    Ok(())
}

/// The place and the name, unless they say nothing about the class.
fn found(call: &Call<'_>) -> Result<Option<(Place, String)>> {
    let Some(domain) = call.optional(5)? else { return Ok(None) };
    let place = match places::known(&domain)? {
        None => trusted_loader(call, 0)?.map(|loader| places::of_domain(&domain, &loader)).transpose()?,
        known => known,
    };
    let name = || call.optional(1)?.map(|name| name.text()).transpose();
    place.filter(Place::may_hold_supervised).map_or(Ok(None), |place| Ok(name()?.map(|name| (place, name))))
}

fn by_lookup(call: &Call<'_>) -> Outcome {
    classes::announce(None);
    if call.int(8)? & HIDDEN == 0 { past_loader(call, 0, 2) } else { Ok(()) }
}

/// With `Lookup.defineClass`, supervised code could take a name before the loader has looked for it.
fn past_loader(call: &Call<'_>, loader_at: usize, name_at: usize) -> Outcome {
    classes::announce(None);
    let Some(loader) = trusted_loader(call, loader_at)? else { return Ok(()) };
    if maker(&call.stack)?.is_none() {
        return Ok(());
    }
    let (native, name) = (call.native()?, call.object(name_at)?.text()?.replace('/', "."));
    refuse_shadow(call, loader_at, Neighbours::of(&loader), &name)?;
    classes::define_as_supervised(name, || {
        native.proceed();
    });
    Ok(())
}

fn trusted_loader<'e>(call: &Call<'e>, index: usize) -> Result<Option<Object<'e>>> {
    let Some(loader) = call.optional(index)? else { return Ok(None) };
    Ok((classes::loader_author(&loader)? == Author::Trusted).then_some(loader))
}

fn refuse_shadow(call: &Call<'_>, loader_at: usize, neighbours: Result<Neighbours>, name: &str) -> Outcome {
    let holder = neighbours.ok().and_then(|neighbours| neighbours.holder_of(name).ok()).ok_or(Stop::Thrown)?;
    // A loader of the supervised code's own may use a domain that it has borrowed, and shadows nothing.
    let Some(holder) = holder.filter(|_| !matches!(trusted_loader(call, loader_at), Ok(None))) else { return Ok(()) };
    let message = printable(&format!(
        "Ares Security Error (Reason: Student-Code; Stage: Execution): the supervised class {name} shadows the trusted class of that name in {}, \
         and was not loaded. Rename or remove it.",
        holder.display()
    ));
    let mut reported = lock(&REPORTED);
    if !reported.iter().any(|reported| reported == name) {
        reported.push(name.to_owned());
        log::warn(&message);
    }
    drop(reported);
    bridge::note_refusal(call.env, &message);
    call.env.throw_security_exception(&message);
    Err(Stop::Thrown)
}
