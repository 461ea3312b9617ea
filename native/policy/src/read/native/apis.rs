//! The `apis` section.

use serde::Deserialize;

use crate::read::error::Fault;
use crate::read::values::{checked, is_dotted_name};
use crate::rules::apis::{ApiRule, Apis, CONSTRUCTOR};

#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
struct Lists {
    /// Packages, classes and members, such as java.util.stream, java.util.TreeMap and java.util.Arrays.sort.
    deny: Vec<Entry>,
    /// Exceptions. The most specific entry wins.
    allow: Vec<Entry>,
    /// A sentence for the student whose code is denied.
    hint: Option<String>,
}

#[derive(Default)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct ApisSection(Lists);

checked!(Entry(ApiRule), entry);

/// Takes a name as Java, Javadoc and import statements spell it.
fn entry(text: &str) -> Result<ApiRule, Fault> {
    let bare = text.strip_suffix("()").or(text.strip_suffix(".*")).unwrap_or(text);
    let name = bare.replace("::", ".").replace(['#', '$'], ".").replace("<init>", CONSTRUCTOR);
    match name.split_once('(') {
        Some((member, _)) => {
            Err(Fault::new("an entry cannot choose among overloads").help(format!("write `{member}` for all of them")))
        }
        None if is_dotted_name(&name) => Ok(ApiRule { name, is_allowed: false, written: Some(text.to_owned()) }),
        None => Err(Fault::new(format!("`{text}` is not the name of a package, class or member"))
            .help("write it in full, such as `java.util.Arrays.sort`")),
    }
}

impl<'de> Deserialize<'de> for ApisSection {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let lists = Lists::deserialize(deserializer)?;
        if lists.deny.is_empty() && !lists.allow.is_empty() {
            let fault = Fault::new("`allow` makes exceptions to `deny`, and nothing is denied");
            return Err(fault.help("put what is forbidden under `deny`, such as `[java.util]`").raise());
        }
        match lists.allow.iter().find(|allowed| lists.deny.iter().any(|denied| denied.0.name == allowed.0.name)) {
            Some(both) => Err(Fault::new(format!("`{}` is both denied and allowed", both.0.name)).raise()),
            None => Ok(Self(lists)),
        }
    }
}

impl ApisSection {
    pub fn into_rules(self) -> Apis {
        let Lists { deny, allow, hint } = self.0;
        let allowed = allow.into_iter().map(|entry| ApiRule { is_allowed: true, ..entry.0 });
        let hint = hint.map(|hint| hint.split_whitespace().collect::<Vec<_>>().join(" "));
        Apis { rules: deny.into_iter().map(|entry| entry.0).chain(allowed).collect(), hint }
    }
}
