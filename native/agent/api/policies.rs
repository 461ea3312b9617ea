//! The policies that tests can select, by number.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use ares_jvm::Error;
use ares_policy::message::printable;
use ares_policy::rules::supervision::Supervision;
use ares_policy::{Format, Policy};

use crate::agent::Agent;
use crate::sandboxes::SandboxId;
use crate::sync::lock;

pub struct Policies {
    starting: Arc<Policy>,
    /// The command line's, the empty one, the open one, and then those from files. A file is read once, even if that fails.
    numbered: Mutex<Vec<Numbered>>,
}

struct Numbered {
    real_path: Option<PathBuf>,
    policy: Result<Arc<Policy>, String>,
}

impl Policies {
    pub fn new(agent: &Agent) -> Self {
        let starting = agent.sandboxes.with(SandboxId::DEFAULT, |sandbox| sandbox.starting_policy.clone());
        let starting = starting.unwrap_or_else(|| Arc::new(Policy::empty(agent.site.clone())));
        let [empty, open] = [Policy::denying, Policy::allowing]
            .map(|make| Arc::new(make(agent.site.clone(), starting.supervision.clone())));
        let numbered = [starting.clone(), empty, open].map(|policy| Numbered { real_path: None, policy: Ok(policy) });
        Self { starting, numbered: Mutex::new(numbered.into()) }
    }

    pub fn get(&self, number: i32) -> Result<Arc<Policy>, Error> {
        let policy = |index: usize| lock(&self.numbered).get(index)?.policy.clone().ok();
        usize::try_from(number).ok().and_then(policy).ok_or(Error::Unexpected)
    }

    /// The number of the policy in `file`, or why there is none. From now on supervised code cannot change the file.
    pub fn load(&self, file: &Path) -> Result<i32, String> {
        let real_path = Some(self.starting.site.real_path(file));
        let mut numbered = lock(&self.numbered);
        let index = numbered.iter().position(|known| known.real_path == real_path).unwrap_or(numbered.len());
        if index == numbered.len() {
            self.starting.site.protected().extend(real_path.as_slice());
            numbered.push(Numbered { real_path, policy: self.read(file).map(Arc::new) });
        }
        match numbered.get(index).map(|known| &known.policy) {
            Some(Err(cause)) => Err(cause.split_whitespace().map(printable).collect::<Vec<_>>().join(" ")),
            _ => Ok(index as i32),
        }
    }

    fn read(&self, file: &Path) -> Result<Policy, String> {
        let policy = Policy::load(file, self.starting.site.clone()).map_err(|cause| cause.to_string())?;
        if let Some(more) = beyond_supervision(&policy, &self.starting.supervision) {
            return Err(format!(
                "{} supervises {more}, and the JVM's starting policy does not. Only that one can say who is supervised.",
                file.display()
            ));
        }
        Ok(Policy { supervision: self.starting.supervision.clone(), ..policy })
    }
}

/// Something that `policy` wants supervised and that is not. It must not go unguarded in silence.
fn beyond_supervision(policy: &Policy, given: &Supervision) -> Option<String> {
    let wanted = &policy.supervision;
    // The main output is what a policy gets when it names nobody, and is where an Ares policy's package lies.
    let main_output = Supervision::main_output(&policy.site);
    let covers_main_output = !main_output.is_empty() && main_output.iter().all(|folder| given.covers_location(folder));
    let is_implied = policy.format != Format::Native && covers_main_output;
    let location = wanted.locations.iter().find(|it| !given.covers_location(it) && !main_output.contains(it));
    let package = wanted.packages.iter().find(|it| !is_implied && !given.covers_package(it.as_str()));
    location.map(|it| it.display().to_string()).or_else(|| package.map(|it| format!("the package {it}")))
}
