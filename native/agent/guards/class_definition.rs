//! Sees each class that is about to be defined, and refuses a supervised one that would shadow a trusted one.

use ares_jvm::{NewClass, Object, Result};

use super::{Call, Hook, gate, raw_memory, receivers};
use crate::attribution::{Author, CodeSource, KnownMethod, Neighbours};
use crate::enforce::Refusal;
use crate::hooks::{Outcome, Stop};
use crate::sandboxes::SandboxId;
use crate::watch::Condition::ApiRules;
use crate::watch::Topic::{Always, Ownership};

#[rustfmt::skip]
pub const HOOKS: &[Hook] = &[
    gate(Always, "java/lang/ClassLoader", "defineClass1(Ljava/lang/ClassLoader;Ljava/lang/String;[BIILjava/security/ProtectionDomain;Ljava/lang/String;)", by_loader),
    gate(Always, "java/lang/ClassLoader", "defineClass2(Ljava/lang/ClassLoader;Ljava/lang/String;Ljava/nio/ByteBuffer;IILjava/security/ProtectionDomain;Ljava/lang/String;)", by_loader),
    gate(Always, "java/lang/ClassLoader", "defineClass0(Ljava/lang/ClassLoader;Ljava/lang/Class;Ljava/lang/String;[BIILjava/security/ProtectionDomain;ZILjava/lang/Object;)", by_lookup),
    gate(Ownership, "jdk/internal/misc/Unsafe", "defineClass0(Ljava/lang/String;[BIILjava/lang/ClassLoader;Ljava/security/ProtectionDomain;)", |call| past_loader(call, 4, 0, 5)),
];

/// Among the flags of `defineClass0`. Nobody can find such a class by its name.
const HIDDEN: i32 = 0x2;

/// For a class that a loader has found, in the place that its protection domain names.
fn by_loader(call: &Call<'_>) -> Outcome {
    call.attribution.expect_class();
    let name = || call.optional(1)?.map(|name| name.text()).transpose();
    // A class that could not be compared is not defined, whoever asks for it.
    if let Some(source) = code_source(call).map_err(|_| Stop::Failed)?
        && let Some(name) = name().map_err(|_| Stop::Failed)?
    {
        refuse_shadow(call, 0, Ok(source.neighbours), &name)?;
        if call.attribution.expect_class_from(&call.object(0)?, source, &name)? {
            return Ok(());
        }
    }
    match trusted_loader(call, 0)?.map_or(Ok(None), |_| call.attribution.definer(&call.stack))? {
        Some(sandbox) => define_for(call, sandbox, &call.object(0)?, 5, name()?),
        None => Ok(()),
    }
}

/// None if it says nothing about the class.
fn code_source(call: &Call<'_>) -> Result<Option<CodeSource>> {
    let Some(domain) = call.optional(5)? else { return Ok(None) };
    let source = match CodeSource::known(&domain)? {
        None => trusted_loader(call, 0)?.map(|loader| call.attribution.code_source(&domain, &loader)).transpose()?,
        known => known,
    };
    Ok(source.filter(|source| call.attribution.may_hold_supervised(*source)))
}

fn by_lookup(call: &Call<'_>) -> Outcome {
    call.attribution.expect_class();
    match (call.int(8)? & HIDDEN != 0, call.is_watched(Ownership)) {
        (true, is_awake) => receivers::patch_handle_proxy(call)
            .and_then(|()| if is_awake { hidden(call) } else { Ok(()) })
            .map_err(|_| Stop::Failed),
        (false, true) => past_loader(call, 0, 2, 6),
        (false, false) => Ok(()),
    }
}

/// The JVM shows no agent the file of a hidden class.
fn hidden(call: &Call<'_>) -> Result<()> {
    let Some(loader) = call.optional(0)? else { return Ok(()) };
    let (native, env) = (call.native()?, call.env);
    let bytes = &native.class_file()?;
    // What the JDK generates for a lambda or a switch is not the supervised code's own.
    let (is_generated, host) = (is_generated(call)?, call.author(&call.object(1)?.into_class()?)?);
    if is_generated && !raw_memory::is_named_in(bytes) {
        return Ok(());
    }
    let name = &call.optional(2)?.map(|name| name.text()).transpose()?.unwrap_or_default();
    let class = NewClass { env, name, loader: Some(loader), domain: call.optional(6)?, replaced: None, bytes };
    if let Some(sandbox) = host.sandbox().or(call.attribution.foreseen_author(&class)?.sandbox()) {
        let needs_marks = call.agent.watch.holds(ApiRules) && !is_generated;
        native.edit_class_file(call.guard_calls(&class, Some(sandbox), needs_marks))?;
    }
    Ok(())
}

fn is_generated(call: &Call<'_>) -> Result<bool> {
    let callers = call.callers();
    Ok(callers.is_within(KnownMethod::Bootstrap)? || callers.is_within(KnownMethod::Linking)?)
}

/// With `Lookup.defineClass`, supervised code could take a name before the loader has looked for it.
fn past_loader(call: &Call<'_>, loader_at: usize, name_at: usize, domain_at: usize) -> Outcome {
    call.attribution.expect_class();
    let Some(loader) = trusted_loader(call, loader_at)? else { return Ok(()) };
    let Some(sandbox) = call.callers().making_sandbox()? else { return Ok(()) };
    let name = call.object(name_at)?.text()?.replace('/', ".");
    refuse_shadow(call, loader_at, call.attribution.neighbours_in(&loader), &name)?;
    define_for(call, sandbox, &loader, domain_at, Some(name))
}

fn define_for(
    call: &Call<'_>,
    sandbox: SandboxId,
    loader: &Object<'_>,
    domain_at: usize,
    name: Option<String>,
) -> Outcome {
    let native = call.native()?;
    let define = || {
        native.proceed();
    };
    call.attribution
        .definitions
        .during(sandbox, loader, call.optional(domain_at)?, name, define)
        .map_err(|_| Stop::Failed)
}

fn trusted_loader<'e>(call: &Call<'e>, index: usize) -> Result<Option<Object<'e>>> {
    let Some(loader) = call.optional(index)? else { return Ok(None) };
    Ok((call.attribution.loader_author(&loader)? == Author::Trusted).then_some(loader))
}

fn refuse_shadow(call: &Call<'_>, loader_at: usize, neighbours: Result<Neighbours>, class: &str) -> Outcome {
    let names = &call.attribution.trusted_names;
    let holder = neighbours.ok().and_then(|it| match names.holder_of(it, class).ok()? {
        None => names.captured_by(it, class, &call.agent.roles).ok(),
        holder => Some(holder),
    });
    // A loader of the supervised code's own may use a domain that it has borrowed, and shadows nothing.
    match holder.ok_or(Stop::Failed)?.filter(|_| !matches!(trusted_loader(call, loader_at), Ok(None))) {
        Some(holder) => Err(call.enforcer.refuse(&call.stack, &Refusal::Shadowing { class, holder: &holder })),
        None => Ok(()),
    }
}
