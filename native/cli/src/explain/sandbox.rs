//! Finds the sandboxes that a question is put to, with the values of their run.

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::{Error, Result, anyhow, ensure};
use ares_policy::read::{ForRuns, Values, nearest};
use ares_policy::rules::locations::Finder;
use ares_policy::{Policy, Request};

use crate::words;

/// A sandbox in a run.
pub struct Asker {
    pub policy: Policy,
    /// The jar or folder, for one match of a `separate` sandbox.
    pub own: Option<PathBuf>,
    written: ForRuns,
    given: Vec<String>,
}

/// The sandbox of this name or, with no name, all but a top level that has no code.
pub fn askers(policy: &Policy, name: Option<&str>, values: &Values) -> Result<Vec<Asker>> {
    let is_in_use = |sandbox: &&Policy| sandbox.named.is_empty() || !sandbox.supervision.is_empty();
    let chosen = match name {
        Some(name) => vec![find(policy, name)?],
        None => policy.sandboxes().filter(is_in_use).map(|sandbox| (sandbox, None)).collect(),
    };
    let known: Vec<&str> = policy.sandboxes().flat_map(|sandbox| all_names(&sandbox.for_runs)).collect();
    for (index, (name, _)) in values.iter().enumerate() {
        ensure!(values[..index].iter().all(|(other, _)| other != name), "--with gives `{name}` twice");
        let hint = nearest(name, &known).map(|meant| format!("; did you mean `{meant}`?")).unwrap_or_default();
        ensure!(known.contains(&name.as_str()), "no rule has ${{run.{name}}}{hint}");
    }
    let given: Vec<String> = values.iter().filter(|it| !it.1.is_empty()).map(|(name, _)| name.clone()).collect();
    let in_run = |(sandbox, own): (&Policy, _)| {
        let policy = sandbox.with_values(values).map_err(Error::msg)?;
        Ok(Asker { policy, own, written: sandbox.for_runs.clone(), given: given.clone() })
    };
    chosen.into_iter().map(in_run).collect()
}

impl Asker {
    /// The names without a value in the rules for this kind of request.
    pub fn missing_values(&self, request: &Request) -> BTreeSet<&str> {
        let [files, commands, network] = names(&self.written);
        let names = match request {
            Request::File(_) => files,
            Request::Command(_) => commands,
            Request::Network(_) => network,
            _ => Vec::new(),
        };
        names.into_iter().filter(|name| !self.given.iter().any(|given| given == name)).collect()
    }
}

/// Each NAME of a `${run.NAME}` in the rules for files, for commands and for the network.
fn names(rules: &ForRuns) -> [Vec<&str>; 3] {
    fn within<'t>(texts: impl Iterator<Item = &'t String>) -> Vec<&'t str> {
        texts.flat_map(|text| text.split("${run.").skip(1)).filter_map(|rest| Some(rest.split_once('}')?.0)).collect()
    }
    [
        within(rules.files.iter().map(|(path, _)| path)),
        within(rules.commands.iter().flatten()),
        within(rules.network.iter().map(|(endpoint, _)| endpoint)),
    ]
}

fn all_names(rules: &ForRuns) -> Vec<&str> {
    names(rules).concat()
}

fn find<'p>(policy: &'p Policy, name: &str) -> Result<(&'p Policy, Option<PathBuf>)> {
    let mut known: Vec<_> = policy.sandboxes().map(|sandbox| (sandbox.name.clone(), sandbox, None)).collect();
    for sandbox in policy.sandboxes().filter(|sandbox| sandbox.supervision.is_separate) {
        for path in sandbox.supervision.locations.iter().flat_map(|place| place.matches()) {
            let own_name = format!("{}/{}", sandbox.name, path.file_name().unwrap_or_default().to_string_lossy());
            let real = policy.site.real_path(&path);
            let mut finder = Finder::new(&policy.site, &path, &real);
            match policy.sandboxes().find(|first| finder.find(&first.supervision).is_some()) {
                Some(first) if first.name != sandbox.name => {
                    let file = words::path(&path, &policy.site);
                    ensure!(own_name != name, "{file} belongs to the sandbox `{}`, which comes first", first.name);
                }
                _ => known.push((own_name, sandbox, Some(real))),
            }
        }
    }
    if let Some((_, sandbox, own)) = known.iter().find(|(known, ..)| known == name) {
        return Ok((sandbox, own.clone()));
    }
    let names: Vec<&str> = known.iter().map(|(name, ..)| name.as_str()).collect();
    Err(match nearest(name, &names) {
        Some(meant) => anyhow!("there is no sandbox `{name}`; did you mean `{meant}`?"),
        None => anyhow!("there is no sandbox `{name}`; the policy has {}", words::list(names)),
    })
}
