//! Forbidden APIs.
//!
//! A supervised class that names one is changed as it is linked, so that it reports each such place when it gets there.
//! All other code stays as it is.

mod by_name;
mod listing;
mod names;
mod resolution;

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock};

use ares_jvm::{Class, ClassFile, Env, Error, Mark, MemberName, Mention, Method, Object, Result, jdk, retransform};
use ares_policy::rules::apis::ApiUse;
use ares_policy::{Policy, Request};

pub use self::by_name::HOOKS as BY_NAME_HOOKS;
use self::resolution::{Look, resolve};
use super::{Call, Context, Hook, patch};
use crate::attribution::{CallSite, Offender};
use crate::hooks::{Outcome, Stop};
use crate::log;
use crate::sync::lock;
use crate::watch::Condition::ApiRules;
use crate::watch::Topic::Apis;

const RECEIVER: &str = "java/ares/ApiUses";

pub const HOOKS: &[Hook] = &[patch(Apis, RECEIVER, "reach(", reach)];

#[derive(Default)]
pub struct Marks {
    /// Every policy with an `apis` section that may come into force.
    policies: Mutex<Vec<Arc<Policy>>>,
    /// Held until a new one's classes are marked, so that a test beside it does not start early.
    turn: Mutex<()>,
    /// Those whose names could not be looked up yet, for lack of the supervised classes' loader.
    unchecked: Mutex<Vec<Arc<Policy>>>,
    places: Mutex<Places>,
}

#[derive(Default)]
struct Places {
    by_number: Vec<Arc<Entry>>,
    numbers: HashMap<Place, i32>,
}

struct Entry {
    place: Place,
    /// What the place has turned out to be, in the first method that reached it. Another loader's may differ.
    first_use: OnceLock<(Method, Option<ApiUse>)>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Place {
    call_site: CallSite,
    member: MemberName,
    /// Whether it is a use only for some receivers.
    depends_on_receiver: bool,
}

/// Why a mention needs a mark.
enum Suspicion {
    Always,
    /// The call may reach the denied member of the class of this internal name.
    ForReceiver(String),
}

impl Marks {
    fn number(&self, place: Place) -> i32 {
        let Places { by_number, numbers } = &mut *lock(&self.places);
        *numbers.entry(place).or_insert_with_key(|place| {
            by_number.push(Arc::new(Entry { place: place.clone(), first_use: OnceLock::new() }));
            by_number.len() as i32 - 1
        })
    }
}

impl Context {
    /// Gets ready for a policy to come into force. Its names must exist for `loader`, or for that of the first supervised
    /// class if there is none.
    pub fn watch_apis(
        &self,
        env: Env<'_>,
        policy: &Arc<Policy>,
        loader: Option<&Object<'_>>,
    ) -> std::result::Result<(), String> {
        let _turn = lock(&self.api_marks.turn);
        if !policy.apis.is_guarded() || lock(&self.api_marks.policies).iter().any(|it| it.apis == policy.apis) {
            return Ok(());
        }
        match loader {
            Some(loader) => names::check(self, policy, loader)?,
            None => lock(&self.api_marks.unchecked).push(policy.clone()),
        }
        let watch = || {
            env.define_mark_receiver(RECEIVER).or_else(|_| env.find_boot_class(RECEIVER).map(drop))?;
            lock(&self.api_marks.policies).push(policy.clone());
            self.note(env, ApiRules)?;
            let classes = env.loaded_classes()?;
            classes.iter().filter(|class| class.is_prepared() == Ok(true)).try_for_each(|class| self.mark_linked(class))
        };
        watch().map_err(|cause| format!("cannot guard the policy's APIs: {cause}"))
    }

    /// Changes a prepared class, if it is supervised and may use a forbidden API.
    pub fn mark_linked(&self, class: &Class<'_>) -> Result<()> {
        // Only a hidden class has a dot in its name. It cannot be changed any more.
        if !self.agent.watch.holds(ApiRules)
            || !self.attribution.author(class)?.is_supervised()
            || class.internal_name()?.contains(['.', '['])
        {
            return Ok(());
        }
        let loader = class.loader()?.ok_or(Error::Unexpected)?;
        let unchecked = std::mem::take(&mut *lock(&self.api_marks.unchecked));
        unchecked.iter().for_each(|it| names::check(self, it, &loader).unwrap_or_else(|cause| log::stop(cause)));
        let mut members = MemberName::all_in(&class.constant_pool()?)?;
        for interface in resolution::interfaces(class)? {
            members.push(MemberName::interface(interface.internal_name()?));
        }
        let is_suspect = members.iter().any(|member| !self.suspicions(&loader, member).is_empty());
        if is_suspect { retransform(&[class]) } else { Ok(()) }
    }

    /// Marks the places in a supervised class that may use a forbidden API.
    pub(super) fn mark(&self, file: &mut ClassFile, loader: &Object<'_>) -> Result<()> {
        let (class, source) = (file.name()?.replace('/', "."), file.source_file());
        let (mut marks, mut known) = (Vec::new(), HashMap::new());
        for mention in file.mentions()? {
            let Mention { member, method, line, .. } = mention.clone();
            for suspicion in known.entry(member.clone()).or_insert_with(|| self.suspicions(loader, &member)).iter() {
                let receiver_class = match suspicion {
                    Suspicion::Always => None,
                    Suspicion::ForReceiver(class) if mention.is_virtual_call => Some(class.clone()),
                    Suspicion::ForReceiver(_) => continue,
                };
                let call_site = CallSite { class: class.clone(), method: method.clone(), file: source.clone(), line };
                let place = Place { call_site, member: member.clone(), depends_on_receiver: receiver_class.is_some() };
                marks.push(Mark { mention: mention.clone(), number: self.api_marks.number(place), receiver_class });
            }
        }
        if marks.is_empty() { Ok(()) } else { file.add_marks(RECEIVER, marks) }
    }

    fn suspicions(&self, loader: &Object<'_>, member: &MemberName) -> Vec<Suspicion> {
        let policies = lock(&self.api_marks.policies).clone();
        let find = || {
            let class = jdk::load_class(loader, &member.class)?;
            let used = resolve(self.attribution, &class, member, Look::AtTrustedOnly)?;
            let is_denied = used.is_some_and(|used| self.enforcer.is_denied_by(&policies, &Request::Api(used)));
            let owners = policies.iter().flat_map(|policy| policy.apis.classes_denying(&member.name));
            let is_subtype = |owner: &Class<'_>| {
                owner.is_public() == Ok(true)
                    && resolution::lineage(owner).is_ok_and(|all| all.iter().skip(1).any(|it| it.is_same(&class)))
            };
            let subtypes = owners.filter_map(|owner| names::class_named(loader, owner)).filter(is_subtype);
            let by_receiver = subtypes.map(|class| class.internal_name().map(Suspicion::ForReceiver));
            is_denied.then_some(Ok(Suspicion::Always)).into_iter().chain(by_receiver).collect::<Result<_>>()
        };
        // A loader can refuse a class now, and give it later.
        if member.class.starts_with('[') { Vec::new() } else { find().unwrap_or_else(|_| vec![Suspicion::Always]) }
    }

    /// The use at a place in the class `host`. None if it is none after all.
    fn use_at(&self, place: &Place, host: &Class<'_>) -> Result<Option<ApiUse>> {
        // A hidden class cannot be found by its name.
        let class = match place.member.class.replace('/', ".") == place.call_site.class {
            true => host.duplicate()?.into_class()?,
            false => jdk::load_class(&host.loader()?.ok_or(Error::Unexpected)?, &place.member.class)?,
        };
        resolve(self.attribution, &class, &place.member, Look::Exact)
    }
}

fn reach(call: &Call<'_>) -> Outcome {
    /// Below the two methods of the receiver.
    const CALLER: usize = 2;
    let number = usize::try_from(call.int(1)?).map_err(|_| Stop::Unreadable)?;
    let entry = lock(&call.api_marks.places).by_number.get(number).cloned().ok_or(Stop::Unreadable)?;
    let method = call.stack.frame(CALLER)?.ok_or(Stop::Unreadable)?.method;
    let (Entry { place, first_use }, host) = (&*entry, method.class(call.env)?);
    let used = match (call.optional(0)?.filter(|_| place.depends_on_receiver), first_use.get()) {
        (Some(receiver), _) => resolve(call.attribution, &receiver.class()?, &place.member, Look::Exact)?,
        (None, Some((first, used))) if *first == method => used.clone(),
        (None, _) => call.use_at(place, &host).inspect(|used| drop(first_use.set((method, used.clone()))))?,
    };
    let Some((used, sandbox)) = used.zip(call.author(&host)?.sandbox()) else { return Ok(()) };
    call.enforcer.check_by(&call.stack, &Request::Api(used), Offender { sandbox, call_site: place.call_site.clone() })
}
