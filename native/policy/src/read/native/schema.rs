//! Generates `policies/policy.schema.json` from the format's types, and checks that the file is current.

use std::borrow::Cow;
use std::path::Path;
use std::{env, fs};

use schemars::generate::SchemaSettings;
use schemars::transform::transform_subschemas;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde_json::{Value, json};

use super::command_rules::CommandRules;
use super::sandboxes::{LibraryHead, SandboxHead};
use super::switch::{Switch, Switched};
use super::{Head, LIBRARIES, Rules, SANDBOXES, Version};

impl<T: JsonSchema> JsonSchema for Switched<T> {
    fn schema_name() -> Cow<'static, str> {
        T::schema_name()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        json_schema!({ "anyOf": [Switch::json_schema(generator), T::json_schema(generator)] })
    }
}

impl JsonSchema for CommandRules {
    fn schema_name() -> Cow<'static, str> {
        "CommandRules".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        let words = json!({ "type": ["string", "number", "boolean"] });
        json_schema!({ "type": "array", "items": { "type": "array", "items": words, "minItems": 1 } })
    }
}

impl JsonSchema for Version {
    fn schema_name() -> Cow<'static, str> {
        "Version".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "enum": [1] })
    }
}

/// Admits what `bind` admits: a key left empty, and one value for a list.
fn make_lenient(schema: &mut Schema) {
    transform_subschemas(&mut make_lenient, schema);
    let lenient = match schema.get("type").and_then(|kind| kind.as_str()) {
        Some("object") => json!(["object", "null"]),
        Some("array") => json!(["array", "string", "null"]),
        _ => return,
    };
    schema.insert("type".to_owned(), lenient);
}

fn schema_of<T: JsonSchema>() -> Value {
    let settings = SchemaSettings::draft07().with(|it| it.inline_subschemas = true).with_transform(make_lenient);
    settings.into_generator().into_root_schema_for::<T>().to_value()
}

/// The keys of `H`, and a reference to each section of the rules.
fn with_rules<H: JsonSchema>() -> Value {
    let mut schema = schema_of::<H>();
    for key in schema_of::<Rules>()["properties"].as_object().unwrap().keys() {
        schema["properties"][key] = json!({ "$ref": format!("#/definitions/{key}") });
    }
    schema
}

fn entry_of<H: JsonSchema>() -> Value {
    let mut schema = with_rules::<H>();
    schema.as_object_mut().unwrap().retain(|key, _| key != "$schema" && key != "title");
    schema
}

#[test]
fn the_schema_file_is_current() {
    let mut schema = with_rules::<Head>();
    schema["properties"][SANDBOXES] = json!({
        "description": "Sandboxes by their names, each with its own code and rules. A class belongs to the first that matches.",
        "type": ["object", "null"],
        "additionalProperties": entry_of::<SandboxHead>(),
    });
    schema["properties"][LIBRARIES] = json!({
        "description": "What trusted libraries may do for themselves when supervised code calls them.",
        "type": ["array", "null"],
        "items": entry_of::<LibraryHead>(),
    });
    schema["definitions"] = schema_of::<Rules>()["properties"].take();
    let generated = serde_json::to_string_pretty(&schema).unwrap() + "\n";
    let file = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../policies/policy.schema.json");
    if env::var_os("UPDATE_SCHEMA").is_some() {
        fs::write(&file, &generated).unwrap();
    }
    assert!(fs::read_to_string(file).unwrap() == generated, "run UPDATE_SCHEMA=1 cargo test -p ares-policy --lib");
}
