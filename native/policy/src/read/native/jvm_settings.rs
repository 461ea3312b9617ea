//! The value of `jvm-settings`.

use serde::{Deserialize, Deserializer};

use crate::Section;
use crate::read::error::{Fault, nearest};
use crate::rules::jvm_settings::JvmSettings;

#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct JvmSettingsValue(#[cfg_attr(test, schemars(with = "Vec<String>"))] pub Section<JvmSettings>);

impl<'de> Deserialize<'de> for JvmSettingsValue {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        section(Vec::deserialize(deserializer)?).map(Self).map_err(Fault::raise)
    }
}

fn section(words: Vec<String>) -> Result<Section<JvmSettings>, Fault> {
    const SWITCHES: [&str; 2] = ["allow", "deny"];
    let is_switch = |word: &&String| {
        nearest(word, &SWITCHES).is_some()
            || ["true", "false", "yes", "no", "on", "off"].contains(&&*word.to_lowercase())
    };
    let is_no_name = |word: &&String| word.strip_suffix('*').unwrap_or(word).contains(['*', ',', '=', ' ']);
    match (&words[..], words.iter().find(is_switch), words.iter().find(is_no_name)) {
        ([word], ..) if word.eq_ignore_ascii_case("allow") => Ok(Section::Unguarded),
        ([word], ..) if word.eq_ignore_ascii_case("deny") => Ok(Section::default()),
        ([word], Some(_), _) => Err(Fault::unknown("value", word, &SWITCHES)),
        (_, Some(word), _) | (_, _, Some(word)) => Err(Fault::new(format!("`{word}` is not the name of a property"))
            .help("write `allow`, `deny` or a list such as `[user.timezone, \"kafka.*\"]`")),
        _ => Ok(Section::Guarded(JvmSettings { properties: words, has_put_back: true })),
    }
}
