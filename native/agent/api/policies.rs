//! The policies that tests can select, by number.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use ares_jvm::Error;
use ares_policy::message::printable;
use ares_policy::rules::supervision::Supervision;
use ares_policy::{Format, Policy, Size, TimeLimit};

use crate::agent::Agent;
use crate::enforce;
use crate::runs::Limits;
use crate::sandboxes::{RunRules, SandboxId};
use crate::sync::lock;

/// What the JUnit extension keeps of a test's output, unless a policy says.
const DEFAULT_OUTPUT: Size = Size::MEGABYTE;

pub struct Policies {
    agent: &'static Agent,
    pub starting: Arc<Policy>,
    open: Arc<Policy>,
    /// The command line's, the empty one, the open one, and then those that tests have asked for. A file is read once,
    /// even if that fails.
    numbered: Mutex<Vec<(Name, Result<RunRules, String>)>>,
}

#[derive(PartialEq, Eq)]
enum Name {
    BuiltIn,
    RealPath(PathBuf),
    Both(i32, i32),
    Extended(i32, String),
}

impl Policies {
    pub fn new(agent: &'static Agent) -> Self {
        let starting = agent.sandboxes.with(SandboxId::DEFAULT, |sandbox| sandbox.starting_policy.clone());
        let starting = starting.unwrap_or_else(|| Arc::new(Policy::empty(agent.site.clone())));
        let [empty, open] =
            [Policy::silent, Policy::allowing].map(|make| make(agent.site.clone(), starting.supervision.clone()));
        let [empty, open] = [empty.for_test_under(&starting), open].map(Arc::new);
        let numbered = [starting.clone(), empty, open.clone()].map(|policy| (Name::BuiltIn, Ok(vec![policy])));
        Self { agent, starting, open, numbered: Mutex::new(numbered.into()) }
    }

    pub fn get(&self, number: i32) -> Result<RunRules, Error> {
        let rules = |index: usize| lock(&self.numbered).get(index)?.1.clone().ok();
        usize::try_from(number).ok().and_then(rules).ok_or(Error::Unexpected)
    }

    /// The tightest of a limit among `rules`. A policy that lacks it has the command line's.
    fn limit<T: Ord>(&self, rules: &RunRules, of: impl Fn(&Policy) -> Option<T>) -> Option<T> {
        rules.iter().filter_map(|policy| of(policy).or_else(|| of(&self.starting))).min()
    }

    pub fn time_limit(&self, rules: &RunRules) -> TimeLimit {
        let default = self.starting.time_limit();
        self.limit(rules, |policy| {
            policy.timeout.or(self.starting.timeout).or(policy.own_time_limit()).or(Some(default))
        })
        .unwrap_or(default)
    }

    /// Whether these rules guard nothing, though the command line's do.
    pub fn turns_guards_off(&self, rules: &RunRules) -> bool {
        self.starting.enabled && rules.iter().all(|policy| !policy.enabled || Arc::ptr_eq(policy, &self.open))
    }

    pub fn output(&self, rules: &RunRules) -> Size {
        let default = self.starting.output.unwrap_or(DEFAULT_OUTPUT);
        self.limit(rules, |policy| policy.output.or(Some(default))).unwrap_or(Size::UNLIMITED)
    }

    /// The limits that the agent watches. The extension watches the time.
    pub fn budgets(&self, rules: &RunRules) -> Limits {
        let memory = self.limit(rules, |policy| policy.memory).filter(|it| it.limit().is_some());
        Limits { time: None, cpu: self.limit(rules, |policy| policy.cpu).and_then(TimeLimit::limit), memory }
    }

    pub fn fails_on_uncaught(&self, rules: &RunRules) -> bool {
        rules.iter().any(|policy| policy.fails_on_uncaught.or(self.starting.fails_on_uncaught) == Some(true))
    }

    /// The number of these rules with those of a text in the native format as well.
    pub fn extended(&self, number: i32, text: &str) -> Result<i32, String> {
        let rules = self.get(number).map_err(|cause| cause.to_string())?;
        self.number(Name::Extended(number, text.to_owned()), || {
            let further = Policy::parse(text, Path::new("Ares 1's annotations"), self.starting.site.clone());
            let further = further.map_err(|cause| cause.to_string())?;
            Ok(rules.iter().map(|policy| Arc::new(policy.extended_by(&further))).collect())
        })
    }

    /// The number of the rules that permit only what both of these do.
    pub fn both(&self, one: i32, other: i32) -> Result<i32, String> {
        let rules = self.get(one).and_then(|one| Ok([one, self.get(other)?].concat()));
        self.number(Name::Both(one, other), || rules.map_err(|cause| cause.to_string()))
    }

    /// The number of the policy in `file`, or why there is none. From now on supervised code cannot change the file.
    pub fn load(&self, file: &Path) -> Result<i32, String> {
        let real_path = self.starting.site.real_path(file);
        self.number(Name::RealPath(real_path.clone()), || {
            self.starting.site.protected().extend(&[real_path]);
            self.read(file).map(|policy| vec![Arc::new(policy)])
        })
    }

    fn number(&self, name: Name, make: impl FnOnce() -> Result<RunRules, String>) -> Result<i32, String> {
        let mut numbered = lock(&self.numbered);
        let index = numbered.iter().position(|(known, _)| *known == name).unwrap_or(numbered.len());
        if index == numbered.len() {
            numbered.push((name, make()));
        }
        match numbered.get(index) {
            Some((_, Err(cause))) => Err(cause.split_whitespace().map(printable).collect::<Vec<_>>().join(" ")),
            _ => Ok(index as i32),
        }
    }

    fn read(&self, file: &Path) -> Result<Policy, String> {
        let policy = Policy::load(file, self.starting.site.clone()).map_err(|cause| cause.to_string())?;
        if !policy.named.is_empty() || !policy.libraries.is_empty() {
            return Err(format!(
                "{} has `sandboxes` or `libraries`, and only the JVM's starting policy can",
                file.display()
            ));
        }
        if let Some(more) = beyond_supervision(&policy, &self.starting.supervision) {
            return Err(format!(
                "{} supervises {more}, and the JVM's starting policy does not. Only that one can say who is supervised.",
                file.display()
            ));
        }
        let policy = policy.for_test_under(&self.starting);
        enforce::require_kernel(self.agent, policy.strictest_confine())
            .map_err(|cause| format!("{}: {cause}", file.display()))?;
        Ok(policy)
    }
}

/// Something that `policy` wants supervised and that is not. It must not go unguarded in silence.
fn beyond_supervision(policy: &Policy, given: &Supervision) -> Option<String> {
    let wanted = &policy.supervision;
    // The main output is what a policy gets when it names nobody, and is where an Ares policy's package lies.
    let main_output = Supervision::main_output(&policy.site);
    let covers_main_output = !main_output.is_empty() && main_output.iter().all(|folder| given.covers_location(folder));
    let is_implied = policy.format != Format::Native && covers_main_output;
    let location = wanted.locations.iter().find(|it| {
        !given.locations.contains(it) && !given.covers_location(&it.path) && !main_output.contains(&it.path)
    });
    let package = wanted.packages.iter().find(|it| !is_implied && !given.covers_package(it.as_str()));
    location.map(|it| it.to_string()).or_else(|| package.map(|it| format!("the package {it}")))
}
