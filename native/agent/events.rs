//! The JVM's events, from its start to its end, each handed to the layers that need it.

use std::ffi::OsString;

use ares_jvm::properties::{self, Properties};
use ares_jvm::vm::{self, Event};
use ares_jvm::{Class, Edit, Env, Listener, Method, NewClass, Object, Poll, Probe, ProbeCall, Result, Unbound, jdk};
use ares_policy::rules::supervision::Supervision;

use crate::api::Api;
use crate::guards::{Context, natives, receivers, tasks, test_tools};
use crate::options::Options;
use crate::watch::Condition;
use crate::{hooks, log};

/// The root of the agent's state.
pub struct Root {
    pub context: &'static Context,
    pub api: Api,
}

impl Listener for Root {
    /// `ares run` around a build that names the agent itself loads it twice, and its own options come first.
    fn loaded_again(&'static self, again: OsString) {
        let options = &self.context.agent.options;
        if options.is_launched {
            let again = again.display();
            log::warn(format_args!("the options of `ares run` are used, and the build's own (`{again}`) are not"));
        } else if Options::parse(&again).as_ref() != Ok(options) {
            log::stop("the agent is named twice with different options, and only one policy can be active");
        }
    }

    fn initialised(&'static self, env: Env<'_>) {
        self.begin_to_enforce(env).unwrap_or_else(|cause| log::stop(cause));
    }

    /// After this, no class gets its patches, no native method gets its gate, and no stack can be read. So daemon threads are
    /// stopped here, a moment before the JVM would stop them itself.
    fn dying(&'static self, env: Env<'_>) {
        let Context { agent, attribution, .. } = self.context;
        if agent.has_supervised_class() {
            // It fails beside a debugger, and the run has been told that it is weaker.
            let _ = env.suspend_other_threads(|thread| attribution.owners.of(thread).is_ok_and(|it| it.is_none()));
        }
        self.context.runs.processes.confined.close();
        self.context.enforcer.publish_drafts(env);
        if let Some(audit) = &agent.audit {
            audit.close();
        }
        attribution.report_stack_check();
        if !agent.has_supervised_class() {
            let wanted: Vec<_> = agent.sandboxes.all().iter().flat_map(|it| wanted(it.supervision())).collect();
            let wanted = wanted.join(", ");
            log::warn(format_args!(
                "no supervised class was loaded, so nothing was guarded. Looked for classes in {wanted}"
            ));
        }
    }

    fn binding_native(&'static self, unbound: Unbound<'_>) {
        or_stop(natives::bind(self.context, unbound), || "a native method".to_owned());
    }

    fn called_refused_native(&'static self, env: Env<'_>) {
        natives::deny_refused(self.context, env);
    }

    fn class_file(&'static self, class: &NewClass<'_>) -> Edit {
        self.context.attribution.stack_check.note_new_methods();
        let edit = self.api.edit(class).transpose().unwrap_or_else(|| self.context.edit(class));
        edit.unwrap_or_else(|cause| log::stop(format_args!("cannot guard {}: {cause}", class.name)))
    }

    fn probed(&'static self, call: &ProbeCall<'_>) {
        self.context.hooks.on_probe(self.context, call);
    }

    fn class_loaded(&'static self, class: &Class<'_>) {
        self.context.attribution.stack_check.note_new_methods();
        self.context.attribution.on_load(class);
    }

    fn class_prepared(&'static self, class: &Class<'_>) {
        let guarded = class.internal_name().and_then(|name| {
            self.context.attribution.on_prepare(class, &name);
            self.context.install_hooks(class, &name)?;
            self.context.mark_linked(class)?;
            receivers::on_prepare(class, &name)?;
            tasks::on_prepare(self.context, class, &name)?;
            test_tools::on_prepare(self.context, class, &name)?;
            self.api.on_prepare(class, &name)
        });
        or_stop(guarded, || class.name().unwrap_or_default());
    }

    fn breakpoint(&'static self, env: Env<'_>, method: Method) {
        self.context.hooks.on_entry(self.context, env, method);
    }

    fn polled(&'static self, env: Env<'_>, poll: Poll) {
        self.context.runs.on_poll(env, poll);
    }

    fn lock_contended(&'static self, object: &Object<'_>) {
        // If this fails, a deadlock is abandoned rather than ended.
        let _ = self.context.runs.on_lock_contended(object);
    }

    fn lock_taken(&'static self, env: Env<'_>) {
        let _ = self.context.runs.on_lock_taken(env);
    }

    fn thread_ending(&'static self, env: Env<'_>) {
        // If this fails, the thread's last moments are not counted.
        let _ = self.context.runs.on_thread_end(env);
    }

    fn allocated(&'static self, object: &Object<'_>, size: u64) {
        // If this fails, one sample is lost.
        let _ = self.context.runs.on_allocation(object, size);
    }
}

impl Root {
    fn begin_to_enforce(&'static self, env: Env<'_>) -> Result<()> {
        let Context { agent, hooks, .. } = self.context;
        // The JVM leaves changed classes out, and crashes without `ClassLoader`. It refuses a CDS archive by itself.
        if vm::release() >= 24 && jdk::is_training(env) {
            log::stop("an AOT cache cannot be made with the agent. Make it without, and then use it with the agent");
        }
        agent.watch.note(if vm::has_debugger()? { Condition::Debugger } else { Condition::NoDebugger });
        if agent.wants_breakpoints {
            // It fails beside a debugger, and patches take their place.
            let _ = hooks::enable_breakpoints(&agent.watch);
        }
        if agent.watch.holds(Condition::Runs) {
            ares_jvm::watch_contended_locks(env)?;
        }
        Probe::define(env)?.rebind_early_natives(env)?;
        properties::define_test(env)?;
        Properties::of_system(env)?.watch()?;
        self.context.attribution.note_given_properties(env)?;
        agent.watch.note(Condition::Started);
        [Event::ClassFile, Event::ClassLoad, Event::ClassPrepare].into_iter().try_for_each(vm::enable)?;
        // An AOT cache or another agent may have brought supervised classes already.
        let classes = env.loaded_classes()?;
        classes.iter().for_each(|class| self.class_loaded(class));
        self.context.install_late(&classes, None)?;
        for class in &classes {
            or_stop(self.context.guard_loaded(class), || class.name().unwrap_or_default());
            if class.is_prepared()? {
                self.class_prepared(class);
            }
        }
        if vm::runs_classes_early() {
            hooks.set_breakpoints_now(env);
        }
        hooks.require_hooks_now(env);
        self.context.join_early_recording(env);
        self.context.runs.watch_sandboxes()?;
        self.api.listen_for_operators().unwrap_or_else(|cause| {
            log::warn(format_args!("`ares status`, `reload` and `stop` cannot reach this JVM: {cause}"));
        });
        self.watch_apis(env)
    }

    /// A policy's names are looked up now if the supervised classes are on the class path, and so before `main`.
    fn watch_apis(&self, env: Env<'_>) -> Result<()> {
        let Context { agent, attribution, .. } = self.context;
        for sandbox in agent.sandboxes.all().iter().filter(|it| it.starting_policy.apis.is_guarded()) {
            let (loader, supervision) = (jdk::system_loader(env)?, sandbox.supervision());
            attribution.survey_class_path(&loader)?;
            let loader = agent.site.class_path().any(|entry| supervision.covers_location(entry)).then_some(&loader);
            self.context.watch_apis(env, &sandbox.starting_policy, loader).unwrap_or_else(|cause| log::stop(cause));
        }
        Ok(())
    }
}

fn or_stop(guarded: Result<()>, what: impl FnOnce() -> String) {
    match guarded {
        Err(cause) if !cause.is_after_death() => log::stop(format_args!("cannot guard {}: {cause}", what())),
        _ => {}
    }
}

fn wanted(supervision: &Supervision) -> Vec<String> {
    let locations = supervision.locations.iter().map(ToString::to_string);
    locations.chain(supervision.packages.iter().map(|package| format!("the package {package}"))).collect()
}
