//! The list under `commands.allow`.

use std::fmt;

use serde::Deserialize;
use serde::de::value::SeqAccessDeserializer;
use serde::de::{self, Deserializer, SeqAccess, Visitor};

use crate::Site;
use crate::command_line::split_quoted;
use crate::read::error::Fault;
use crate::read::for_runs::{self, ForRuns};
use crate::rules::commands::CommandRule;

#[derive(Default)]
pub struct CommandRules(Vec<Rule>);

struct Rule {
    words: Vec<String>,
    /// Whether it is a program's name without brackets.
    is_bare: bool,
}

impl CommandRules {
    pub fn into_rules(self, site: &Site, for_runs: &mut ForRuns) -> Vec<CommandRule> {
        let (later, now): (Vec<_>, Vec<_>) =
            self.0.into_iter().map(|rule| rule.words).partition(|words| words.iter().any(|it| for_runs::is_in(it)));
        for_runs.commands.extend(later);
        now.iter()
            .map(|words| CommandRule(words.iter().map(|text| for_runs::word(text, site, &[])).collect()))
            .collect()
    }
}

impl<'de> Deserialize<'de> for CommandRules {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let rules = Vec::<Rule>::deserialize(deserializer)?;
        if rules.len() > 1 && rules.iter().all(|rule| rule.is_bare) {
            let words: Vec<&String> = rules.iter().flat_map(|rule| &rule.words).collect();
            let each: Vec<[&String; 1]> = words.iter().map(|word| [*word]).collect();
            return Err(Fault::new("this could be one command with arguments, or several commands without")
                .help(format!("write [{words:?}] for one, or {each:?} for several"))
                .raise());
        }
        Ok(Self(rules))
    }
}

impl<'de> Deserialize<'de> for Rule {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let rule = deserializer.deserialize_any(RuleVisitor)?;
        if rule.words.first().is_none_or(|program| program.trim().is_empty()) {
            return Err(Fault::new("the rule names no program").raise());
        }
        if rule.words.iter().rev().skip(1).any(|word| word == "**") {
            return Err(Fault::new("`**` can only be a rule's last word").help("\"*\" is any one argument").raise());
        }
        Ok(rule)
    }
}

struct RuleVisitor;

impl<'de> Visitor<'de> for RuleVisitor {
    type Value = Rule;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a command, such as `[git, log]`")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Rule, E> {
        if text.contains(char::is_whitespace) {
            return Err(Fault::new(format!("`{text}` could be a program's name, or a program and its arguments"))
                .help(format!("write a command as a list of words: {:?}", split_quoted(text)))
                .raise());
        }
        Ok(Rule { words: vec![text.to_owned()], is_bare: true })
    }

    fn visit_seq<A: SeqAccess<'de>>(self, words: A) -> Result<Rule, A::Error> {
        Ok(Rule { words: Vec::deserialize(SeqAccessDeserializer::new(words))?, is_bare: false })
    }
}
