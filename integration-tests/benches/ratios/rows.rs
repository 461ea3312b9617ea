//! What is measured, against what, and the target for each.

use self::Clock::{Processor, Wall};
use self::Side::*;

pub struct Row {
    pub name: &'static str,
    pub target: Option<f64>,
    pub work: Work,
    /// The second is measured against the first.
    pub sides: [Side; 2],
    /// After that long the row is reported as it is.
    pub seconds: u32,
}

pub enum Work {
    /// A method for `bench.Timer`.
    Loop(&'static str, Clock),
    /// Arguments for `java`.
    Process(&'static [&'static str]),
    Tomcat,
    ShortTests,
}

#[derive(Clone, Copy)]
pub enum Clock {
    Processor,
    /// For work on several threads, which may spin while they wait for each other.
    Wall,
}

/// How a JVM is set up. All but the first and the last have a policy with `sandboxes`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Bare,
    /// The work is the host's, beside a plugin.
    Host,
    /// The work is that of one sandbox of two.
    Plugin,
    OnlyPlugin,
    AmongMany,
    WithMemoryBudget,
    InRun,
    InLimitedRun,
    Confined,
    Exercise,
}

const fn row(name: &'static str, side: Side, method: &'static str) -> Row {
    Row { name, target: None, work: Work::Loop(method, Processor), sides: [Bare, side], seconds: 20 }
}

const fn threaded(name: &'static str, side: Side, method: &'static str) -> Row {
    Row { work: Work::Loop(method, Wall), ..row(name, side, method) }
}

const fn other(name: &'static str, work: Work, seconds: u32) -> Row {
    Row { work, seconds, ..row(name, Plugin, "") }
}

impl Row {
    const fn within(self, target: f64) -> Self {
        Self { target: Some(target), ..self }
    }

    const fn against(self, side: Side) -> Self {
        Self { sides: [side, self.sides[1]], ..self }
    }
}

const IDLE: &[&str] = &["-cp", "../host.jar:plugin.jar", "bench.Idle"];

#[rustfmt::skip]
pub const HEADLINE: &[Row] = &[
    row("Control: Gson, bare against bare", Bare, "Programs.gson"),
    other("Tomcat under load", Work::Tomcat, 60).within(1.05),
    row("A plugin's Jackson round trips", Plugin, "Programs.jackson").within(1.05),
    row("A plugin's H2 queries", Plugin, "Programs.h2").within(1.05),
    row("The host's loop over small records", Host, "Programs.records").within(1.02),
    row("The host's open outside the policy, 80 frames deep", Host, "Work.openOutside").within(1.5),
    row("The host's `new Gson().toJson(…)`", Host, "Programs.freshGson").within(1.15),
    threaded("The host's tasks of a microsecond on an executor", Host, "Work.smallTasks").within(1.25),
    threaded("The host's parallel stream", Host, "Work.parallelStream").within(1.05),
    threaded("The host's virtual threads that do nothing", Host, "Virtual.start").within(2.0),
    row("A plugin's own file among 500 sandboxes, against one", AmongMany, "Work.openOwn").against(OnlyPlugin).within(1.5),
    row("A plugin's `setAccessible` on its own field", Plugin, "Hooks.setAccessible").within(10.0),
    threaded("A plugin's virtual threads that do nothing", Plugin, "Virtual.start").within(4.0),
    other("2,500 short JUnit tests with a time limit", Work::ShortTests, 30).within(1.1),
    other("Starting a JVM that does nothing", Work::Process(IDLE), 15).within(1.15),
    other("Starting Spring Boot", Work::Process(&["bench.Start"]), 30).within(1.05),
];

#[rustfmt::skip]
pub const FURTHER: &[Row] = &[
    threaded("Application: Spring Boot's requests", Plugin, "web.Shop.requests").within(1.05),
    row("Application: a Netty echo server", Plugin, "Netty.echo").within(1.05),
    row("Application: Gson round trips", Plugin, "Programs.gson").within(1.05),
    row("Application: a Groovy script", Plugin, "Programs.groovy").within(1.05),
    row("Application: Kotlin coroutines", Plugin, "Coroutines.pipeline").within(1.05),
    row("Application: the host's Netty buffers", Host, "Netty.buffers").within(1.05),
    row("Polls: a plugin's loop over small records", Plugin, "Programs.records").within(1.02),

    row("Budget: `memory`, for Jackson, against none", WithMemoryBudget, "Programs.jackson").against(Plugin).within(1.03),
    row("Budget: `memory`, for nothing but garbage, against none", WithMemoryBudget, "Work.makeGarbage").against(Plugin).within(1.03),
    row("Budget: `cpu` and `timeout`, for runs of 100 H2 queries, against none", InLimitedRun, "Programs.h2").against(InRun).within(1.03),

    row("Worst case: an exercise's loop over small records", Exercise, "Programs.records"),
    threaded("Worst case: the host's empty tasks on an executor", Host, "Work.emptyTasks"),
    threaded("Worst case: the host's fork/join tasks of one addition", Host, "Work.emptyForks"),
    threaded("Worst case: a plugin's empty tasks on an executor", Plugin, "Work.emptyTasks"),

    threaded("Call: a permitted command", Plugin, "Work.command"),
    threaded("Call: a confined command, against an unconfined one", Confined, "Work.command").against(Plugin),
    threaded("Call: starting a platform thread", Plugin, "Hooks.thread"),
    threaded("Call: a task for a virtual-thread executor", Plugin, "Virtual.submit"),
    threaded("Call: a virtual thread's yield", Plugin, "Virtual.onlyYield"),
    row("Call: opening to read", Plugin, "Hooks.read"),
    row("Call: opening to write", Plugin, "Hooks.write"),
    row("Call: creating and deleting a file", Plugin, "Hooks.createAndDelete"),
    row("Call: listing a folder", Plugin, "Hooks.list"),
    row("Call: `deleteOnExit`", Plugin, "Hooks.deleteOnExit"),
    row("Call: opening a zip file that is open", Plugin, "Hooks.sharedZip"),
    row("Call: connecting to a `jar:` URL", Plugin, "Hooks.jarUrl"),
    row("Call: looking for a resource", Plugin, "Hooks.resource"),
    row("Call: looking up a cached name", Plugin, "Hooks.cachedName"),
    row("Call: connecting and accepting", Plugin, "Hooks.connect"),
    row("Call: sending and receiving a datagram", Plugin, "Hooks.datagram"),
    row("Call: `privateLookupIn`", Plugin, "Hooks.privateLookup"),
    row("Call: `ReflectionFactory`", Plugin, "Hooks.reflectionFactory"),
    row("Call: `Method.invoke`", Plugin, "Hooks.invoke"),
    row("Call: `findVirtual`", Plugin, "Hooks.findHandle"),
    row("Call: a new proxy", Plugin, "Hooks.proxy"),
    row("Call: a new `EventHandler`", Plugin, "Hooks.adapter"),
    row("Call: a new `URLClassLoader`", Plugin, "Hooks.loader"),
    row("Call: a new pool", Plugin, "Hooks.pool"),
    row("Call: a new `ProcessBuilder`", Plugin, "Hooks.builder"),
    row("Call: `addShutdownHook`", Plugin, "Hooks.shutdownHook"),
    row("Call: `System.setProperty`", Plugin, "Hooks.setProperty"),
    row("Call: `System.getenv`", Plugin, "Hooks.variable"),
    row("Call: `ConcurrentHashMap.put`", Plugin, "Hooks.put"),
];
