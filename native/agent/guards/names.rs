//! Looking up names, and remembering what they really resolved to.
//!
//! Only answers of the system's resolver count, or those of the hosts file that the JVM was started with.
//! Supervised code can put any label on an `InetAddress`, and can install a resolver of its own.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::net::{IpAddr, SocketAddr};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use ares_policy::rules::network::{NetworkAccess, canonical_name};
use dashmap::DashMap;

use super::network::{check_access, endpoint, ip, ip_from_bytes};
use crate::attribution::{Landmark, jdk_frames, may_be_supervised};
use crate::hooks::{Call, Hook, Outcome, Stop, breakpoint, gate};
use crate::jvmti::vm;
use crate::state::Topic::{Always, Network};

#[rustfmt::skip]
pub const HOOKS: &[Hook] = &[
    // The JDK keeps answers, so the gates do not see every question.
    breakpoint(Network, "java/net/InetAddress", "getAllByName0(Ljava/lang/String;", ask),
    gate(Always, "java/net/Inet4AddressImpl", "lookupAllHostAddr(Ljava/lang/String;)", look_up),
    gate(Always, "java/net/Inet6AddressImpl", "lookupAllHostAddr(Ljava/lang/String;)", look_up).until(17),
    gate(Always, "java/net/Inet6AddressImpl", "lookupAllHostAddr(Ljava/lang/String;I)", look_up).since(18),
    gate(Network, "java/net/Inet4AddressImpl", "getHostByAddr([B)", look_up_in_reverse),
    gate(Network, "java/net/Inet6AddressImpl", "getHostByAddr([B)", look_up_in_reverse),
];

/// Past this many answers all are forgotten. The JDK asks again after half a minute.
const MAX_ANSWERS: usize = 1 << 16;

static ANSWERS: LazyLock<DashMap<IpAddr, BTreeSet<String>>> = LazyLock::new(DashMap::new);
static ANSWER_COUNT: AtomicUsize = AtomicUsize::new(0);
static HOSTS_FILE: LazyLock<BTreeMap<IpAddr, Vec<String>>> = LazyLock::new(|| {
    let text = vm::property(c"jdk.net.hosts.file").and_then(|file| fs::read_to_string(file).ok()).unwrap_or_default();
    let mut hosts = BTreeMap::<IpAddr, Vec<String>>::new();
    for line in text.lines() {
        let mut words = line.split('#').next().unwrap_or_default().split_whitespace();
        if let Some(address) = words.next().and_then(|address| address.parse().ok()) {
            hosts.entry(address).or_default().extend(words.map(canonical_name));
        }
    }
    hosts
});

/// The names that have resolved to `address`.
pub fn of(address: IpAddr) -> Vec<String> {
    let resolved = ANSWERS.get(&address);
    resolved.as_deref().into_iter().flatten().chain(HOSTS_FILE.get(&address).into_iter().flatten()).cloned().collect()
}

fn ask(call: &Call<'_>) -> Outcome {
    if !may_be_supervised(&call.stack)? {
        return Ok(());
    }
    let name = call.object(0)?.text()?;
    let is_optional = jdk_frames(&call.stack)?.iter().any(|(_, role)| role.landmark() == Some(Landmark::UrlIdentity));
    let outcome = check_access(call, NetworkAccess::LookUp(name));
    // Up to JDK 23, a URL in a hash set survives the denial by itself.
    if is_optional && matches!(outcome, Err(Stop::Thrown)) {
        call.env.throw_instead("java/net/UnknownHostException", "the policy allows no look-up of this name");
    }
    outcome
}

fn look_up(call: &Call<'_>) -> Outcome {
    // What the resolver is asked ends at the first NUL.
    let name = call.object(0)?.os_string()?.to_string_lossy().into_owned();
    if Network.is_watched() {
        check_access(call, NetworkAccess::LookUp(name.clone()))?;
    }
    let Some(addresses) = call.native()?.proceed().object() else { return Ok(()) };
    for address in addresses.elements()? {
        remember(ip(&address?.ok_or(Stop::Unreadable)?)?, &name);
    }
    Ok(())
}

fn remember(address: IpAddr, name: &str) {
    let add = || ANSWERS.entry(address).or_default().insert(canonical_name(name));
    if add() && ANSWER_COUNT.fetch_add(1, Ordering::Relaxed) % MAX_ANSWERS == MAX_ANSWERS - 1 {
        ANSWERS.clear();
        add();
    }
}

fn look_up_in_reverse(call: &Call<'_>) -> Outcome {
    check_access(call, NetworkAccess::ReverseLookUp(endpoint(SocketAddr::new(ip_from_bytes(&call.object(0)?)?, 0))))
}
