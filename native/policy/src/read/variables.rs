//! Replaces `${env.NAME}` and `${property.NAME}` in every value of a document.

use super::error::Fault;
use super::tree::{Node, Value};
use crate::Site;

pub fn replace(node: &mut Node, site: &Site) -> Result<(), Fault> {
    let replaced = match &mut node.value {
        Value::Text(text) if text.contains("${") => replaced(text, site).map(|replaced| *text = replaced),
        Value::Null(_) | Value::Text(_) => Ok(()),
        Value::List(items) => items.iter_mut().try_for_each(|item| replace(item, site)),
        Value::Map(entries) => entries.iter_mut().try_for_each(|(_, value)| replace(value, site)),
    };
    replaced.map_err(|fault| fault.at(node))
}

fn replaced(text: &str, site: &Site) -> Result<String, Fault> {
    let mut pieces = text.split("${");
    let mut replaced = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let parts = piece.split_once('}').and_then(|(inside, after)| Some((inside.split_once('.')?, after)));
        let (what, name, value, after) = match parts {
            Some((("env", name), after)) => ("environment variable", name, site.environment.get(name), after),
            Some((("property", name), after)) => ("system property", name, site.properties.get(name), after),
            _ => {
                replaced.extend(["${", piece]);
                continue;
            }
        };
        let mistake = |how: &str| Fault::new(format!("the {what} `{name}` {how}"));
        let value = value.ok_or_else(|| {
            mistake("is not set").help("give it to the JVM on its command line or in its environment")
        })?;
        match value.to_str().ok_or_else(|| mistake("is not UTF-8 text"))? {
            "" => return Err(mistake("is empty")),
            value if value.contains('*') || value.contains("${") => {
                return Err(mistake("holds a `*` or a placeholder").help("write patterns in the policy itself"));
            }
            value => replaced.extend([value, after]),
        }
    }
    Ok(replaced)
}
