//! Gives the JVM's MBean server a read-only bean for each sandbox, once somebody has asked for that server.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, OnceLock};
use std::time::{Duration, Instant};

use ares_jvm::{Answer, BeanClass, Bell, Error, Interceptor, NativeCall, Object, Result, Stack, Weak, start_daemon};
use ares_policy::operator::{SandboxStatus, Status};

use super::{Call, Context, Hook, filter};
use crate::enforce::Refusal;
use crate::hooks::Outcome;
use crate::log;
use crate::sync::lock;
use crate::watch::Topic::Always;

pub const HOOKS: &[Hook] = &[filter(Always, "java/lang/management/ManagementFactory", "getPlatformMBeanServer(", join)];

/// How often new sandboxes get their beans, and for how long the figures that one attribute has needed serve the others.
const PERIOD: Duration = Duration::from_secs(1);

type Figure = fn(&SandboxStatus) -> Option<u64>;

/// One that is not known is -1.
const ATTRIBUTES: [(&str, Figure); 10] = [
    ("Classes", |it| Some(it.classes)),
    ("Threads", |it| Some(it.threads)),
    ("BusyThreads", |it| Some(it.busy_threads)),
    ("CpuPercent", |it| Some(it.cpu_percent)),
    ("Processes", |it| Some(it.processes)),
    ("Runs", |it| Some(it.runs)),
    ("LiveMemory", |it| it.live_memory),
    ("MemoryLimit", |it| it.memory_limit),
    ("Barred", |it| Some(it.barred.into())),
    ("Denials", |it| Some(it.denials)),
];

#[derive(Default)]
pub(super) struct Beans {
    has_joined: AtomicBool,
    class: OnceLock<BeanClass>,
    /// Each with the name of its sandbox.
    all: Mutex<Vec<(Weak, String)>>,
    latest: Mutex<Option<(Instant, Status)>>,
}

fn join(call: &Call<'_>) -> Outcome {
    let (context, Some(server)) = (call.state, call.filtered()?.result()) else { return Ok(()) };
    if context.beans.has_joined.swap(true, Ordering::AcqRel) {
        return Ok(());
    }
    let start = || {
        let getter = |index| Getter { context, index };
        let class = BeanClass::define(call.env, "java/ares/Sandbox", &ATTRIBUTES.map(|(name, _)| name), getter)?;
        let (_, kept) = (context.beans.class.set(class), server.keep()?);
        register(context, &server)?;
        let never = Bell::default();
        start_daemon(c"ares-beans", move |env| {
            never.wait(PERIOD);
            // If this fails, the next round tries again.
            let _ = register(context, &kept.get(env));
        })
    };
    start().unwrap_or_else(|cause| log::warn(format_args!("the sandboxes have no MBeans: {cause}")));
    Ok(())
}

fn register(Context { agent, beans, .. }: &Context, server: &Object<'_>) -> Result<()> {
    let class = beans.class.get().ok_or(Error::Unexpected)?;
    agent.sandboxes.with_code().into_iter().filter_map(|id| agent.sandboxes.name(id)).try_for_each(|name| {
        BeanClass::register(server, &format!("io.github.aresagent:type=Sandbox,name={}", quoted(&name)), || {
            let (bean, env) = (class.new_bean(server.env())?, server.env());
            let mut all = lock(&beans.all);
            all.retain(|(other, _)| !other.is_gone(env));
            all.push((bean.downgrade()?, name.clone()));
            Ok(bean)
        })
    })
}

/// A value of an `ObjectName`, in quotes only where it needs them. A separate sandbox has the name of a file.
fn quoted(name: &str) -> String {
    if !name.contains([',', '=', ':', '"', '*', '?', '\n']) {
        return name.to_owned();
    }
    let escaped = ["\\", "\"", "*", "?"].iter().fold(name.to_owned(), |text, it| text.replace(it, &format!("\\{it}")));
    format!("\"{}\"", escaped.replace('\n', "\\n"))
}

struct Getter {
    context: &'static Context,
    index: usize,
}

impl Getter {
    fn value(&self, bean: &Object<'_>) -> Result<Option<u64>> {
        let beans = &self.context.beans;
        let name = lock(&beans.all).iter().find(|(other, _)| other.refers_to(bean)).map(|(_, name)| name.clone());
        if lock(&beans.latest).as_ref().is_none_or(|(since, _)| since.elapsed() > PERIOD) {
            let status = self.context.status(bean.env(), false)?;
            *lock(&beans.latest) = Some((Instant::now(), status));
        }
        let latest = lock(&beans.latest);
        let figures = latest.iter().flat_map(|(_, it)| &it.sandboxes).find(|it| Some(&it.name) == name.as_ref());
        Ok(figures.zip(ATTRIBUTES.get(self.index)).and_then(|(figures, (_, figure))| figure(figures)))
    }
}

impl Interceptor for Getter {
    fn is_active(&self) -> bool {
        true
    }

    fn admits(&self, call: &NativeCall<'_>) -> bool {
        let stack = Stack::new(call.env());
        // A plugin that lists all beans, as libraries for metrics do, learns nothing of its neighbours.
        let is_hosts = self.context.attribution.callers(&stack).suspect() == Ok(None);
        let value = is_hosts.then(|| self.value(&call.this().ok()?).ok()?).flatten();
        let has_answered = call.answer(Answer::Number(value.map_or(-1, u64::cast_signed))).is_ok();
        if !has_answered {
            self.context.enforcer.refuse(&stack, &Refusal::Unjudged);
        }
        has_answered
    }
}

#[cfg(test)]
mod tests {
    use super::quoted;

    #[test]
    fn a_name_stays_one_value() {
        assert_eq!(quoted("apps/shop-1.war"), "apps/shop-1.war");
        assert_eq!(quoted("apps/a,type=\"*\\\n"), r#""apps/a,type=\"\*\\\n""#);
    }
}
