//! The sections `environment` and `properties`.

use glob::Pattern;
use serde::Deserialize;

use crate::read::error::Fault;
use crate::read::values::checked;
use crate::rules::environment::VisibleNames;

#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct NamesSection {
    /// The names that supervised code sees. `*` is any part of a name.
    read: Vec<Names>,
}

checked!(Names(Pattern), names);

fn names(text: &str) -> Result<Pattern, Fault> {
    let is_name = !text.is_empty() && text.chars().all(|c| c.is_alphanumeric() || "_-.*".contains(c));
    Pattern::new(text).ok().filter(|_| is_name && !text.contains("**")).ok_or_else(|| {
        Fault::new(format!("`{text}` is not the name of a variable or property"))
            .help("list each name by itself, such as `[LANG, PATH, \"APP_*\"]`")
    })
}

impl NamesSection {
    pub fn into_rules(self) -> VisibleNames {
        VisibleNames { read: self.read.into_iter().map(|names| names.0).collect() }
    }
}
