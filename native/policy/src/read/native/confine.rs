//! The value of `commands.confine`.

use serde::Deserialize;

use crate::confinement::Confine;

#[derive(Default, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ConfineValue {
    #[default]
    True,
    BestEffort,
    False,
}

impl From<ConfineValue> for Confine {
    fn from(value: ConfineValue) -> Self {
        match value {
            ConfineValue::True => Self::On,
            ConfineValue::BestEffort => Self::BestEffort,
            ConfineValue::False => Self::Off,
        }
    }
}

#[cfg(test)]
impl schemars::JsonSchema for ConfineValue {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Confine".into()
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({"enum": [true, "best-effort", false]})
    }
}
