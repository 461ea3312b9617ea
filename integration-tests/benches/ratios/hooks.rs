//! What each hook adds to a call of honest code, supervised and trusted.

use ares_integration_tests::{newest_jdk, succeed};

use crate::applications::{Applications, STRICT};
use crate::contender::Contender::{Agent, Bare, WithoutBreakpoints};
use crate::figure::{Figure, interleave};
use crate::report::markdown;

/// A hook may add this many microseconds, or twice the call's own time.
const ALLOWANCE: f64 = 2.0;

/// The call, its method in `de.student`, and the calls in one of its batches.
const CALLS: &[(&str, &str, f64)] = &[
    ("`setAccessible`", "Hooks.setAccessible", 100.0),
    ("`privateLookupIn`", "Hooks.privateLookup", 100.0),
    ("`ReflectionFactory`", "Hooks.reflectionFactory", 100.0),
    ("`Method.invoke`", "Hooks.invoke", 100.0),
    ("`findVirtual`", "Hooks.findHandle", 100.0),
    ("A new proxy", "Hooks.proxy", 100.0),
    ("A new `EventHandler`", "Hooks.adapter", 100.0),
    ("A new `URLClassLoader`", "Hooks.loader", 100.0),
    ("Looking for a resource", "Hooks.resource", 100.0),
    ("A new pool", "Hooks.pool", 100.0),
    ("Starting a platform thread", "Hooks.thread", 100.0),
    ("Starting a virtual thread", "Virtual.start", 1000.0),
    ("A task for a virtual-thread executor", "Virtual.submit", 1000.0),
    ("A virtual thread's yield", "Virtual.onlyYield", 20_000.0),
    ("`addShutdownHook`", "Hooks.shutdownHook", 100.0),
    ("`System.setProperty`", "Hooks.setProperty", 100.0),
    ("`ConcurrentHashMap.put`", "Hooks.put", 100.0),
    ("`System.getenv`", "Hooks.variable", 100.0),
    ("A new `ProcessBuilder`", "Hooks.builder", 100.0),
    ("Opening to read", "Hooks.read", 100.0),
    ("Opening to write", "Hooks.write", 100.0),
    ("Creating and deleting a file", "Hooks.createAndDelete", 100.0),
    ("Listing a folder", "Hooks.list", 100.0),
    ("`deleteOnExit`", "Hooks.deleteOnExit", 100.0),
    ("Opening a zip file that is open", "Hooks.sharedZip", 100.0),
    ("Connecting to a `jar:` URL", "Hooks.jarUrl", 100.0),
    ("Looking up a cached name", "Hooks.cachedName", 100.0),
    ("Connecting and accepting", "Hooks.connect", 100.0),
    ("Sending and receiving a datagram", "Hooks.datagram", 100.0),
];

/// In microseconds, on the newest JDK.
pub fn table(applications: &Applications) -> String {
    let jdk = newest_jdk();
    let calls: Vec<_> =
        CALLS.iter().filter(|(_, method, _)| jdk.release >= 21 || !method.starts_with("Virtual")).collect();
    let [supervised, host] = STRICT;
    let runs = [(Bare, host), (Agent, supervised), (Agent, host), (WithoutBreakpoints, supervised)];
    // For each run and call, its time in each round.
    let mut times = vec![vec![Vec::new(); calls.len()]; runs.len()];
    interleave(runs.len(), 5, |index| {
        let mut java = applications.java(runs[index].0, jdk, runs[index].1);
        let printed = succeed(java.args(["bench.Timer", "100"]).args(calls.iter().map(|(_, method, _)| method)));
        for ((own, line), (.., batch)) in times[index].iter_mut().zip(printed.lines()).zip(&calls) {
            own.push(line.parse::<f64>().expect("the timer prints numbers") / batch / 1000.0);
        }
        0.0
    });
    let line = |(call, (name, ..)): (usize, &&(&str, &str, f64))| {
        let bare = Figure::of(&times[0][call], &times[0][call], |own, _| own).median;
        let added = times[1..].iter().map(|own| {
            let added = Figure::of(&own[call], &times[0][call], |own, bare| own - bare).median;
            format!("{added:.2}{}", if added > ALLOWANCE.max(2.0 * bare) { " **miss**" } else { "" })
        });
        [(*name).to_owned(), format!("{bare:.2}")].into_iter().chain(added).collect()
    };
    let headings = ["Call", "Bare, µs", "Added, supervised", "Added, trusted", "Added, supervised, `breakpoints=off`"];
    markdown(headings.map(str::to_owned).into(), calls.iter().enumerate().map(line))
}
