//! Looking up names.

use std::net::SocketAddr;

use ares_policy::rules::network::NetworkAccess;

use super::{check_access, ip, ip_from_bytes};
use crate::attribution::KnownMethod;
use crate::guards::{Call, Hook, gate, patch};
use crate::hooks::{Outcome, Stop};
use crate::watch::Topic::{Always, Network};

#[rustfmt::skip]
pub const HOOKS: &[Hook] = &[
    // The JDK keeps answers, so the gates do not see every question.
    patch(Network, "java/net/InetAddress", "getAllByName0(Ljava/lang/String;", ask),
    gate(Always, "java/net/Inet4AddressImpl", "lookupAllHostAddr(Ljava/lang/String;)", look_up),
    gate(Always, "java/net/Inet6AddressImpl", "lookupAllHostAddr(Ljava/lang/String;)", look_up).until(17),
    gate(Always, "java/net/Inet6AddressImpl", "lookupAllHostAddr(Ljava/lang/String;I)", look_up).since(18),
    gate(Network, "java/net/Inet4AddressImpl", "getHostByAddr([B)", look_up_in_reverse),
    gate(Network, "java/net/Inet6AddressImpl", "getHostByAddr([B)", look_up_in_reverse),
];

fn ask(call: &Call<'_>) -> Outcome {
    if !call.may_be_supervised()? {
        return Ok(());
    }
    let name = call.object(0)?.text()?;
    let is_optional = call.callers().is_within(KnownMethod::UrlIdentity)?;
    let outcome = check_access(call, NetworkAccess::LookUp(name));
    // Up to JDK 23, a URL in a hash set survives the denial by itself.
    if is_optional && matches!(outcome, Err(Stop::Thrown)) {
        call.enforcer.throw_as_unknown_host(call.env);
    }
    outcome
}

fn look_up(call: &Call<'_>) -> Outcome {
    // What the resolver is asked ends at the first NUL.
    let name = call.object(0)?.os_string()?.to_string_lossy().into_owned();
    if call.is_watched(Network) {
        check_access(call, NetworkAccess::LookUp(name.clone()))?;
    }
    let Some(addresses) = call.native()?.proceed().object() else { return Ok(()) };
    for address in addresses.elements()? {
        call.network.note_answer(ip(&address?.ok_or(Stop::Unreadable)?)?, &name);
    }
    Ok(())
}

fn look_up_in_reverse(call: &Call<'_>) -> Outcome {
    check_access(
        call,
        NetworkAccess::ReverseLookUp(call.network.endpoint(SocketAddr::new(ip_from_bytes(&call.object(0)?)?, 0))),
    )
}
