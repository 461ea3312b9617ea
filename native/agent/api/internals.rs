//! Keeps supervised code out of the extension's inner packages, whose classes are public only for each other's sake.
//!
//! Each static method and constructor there first asks the agent. Without those, nobody gets at an instance.

use ares_jvm::{ClassFile, Edit, Handed, NewClass, Result};

use super::Api;
use crate::attribution::Author;

pub const PACKAGES: &str = "io/github/aresagent/internal/";
pub const AGENT: &str = "io/github/aresagent/internal/agent/Agent";

impl Api {
    /// None for a class in a loader of the supervised code's own, which is only a copy.
    pub(super) fn close_internal(&self, class: &NewClass<'_>) -> Result<Option<Edit>> {
        let attribution = self.context.attribution;
        let by_loader = class.loader.as_ref().map(|loader| attribution.loader_author(loader));
        if !matches!(by_loader, Some(Ok(Author::Trusted) | Err(_))) {
            return Ok(None);
        }
        // A seal holds only against a part of a package.
        if attribution.foreseen_author(class).map_or(true, Author::is_supervised) {
            return Ok(Some(Edit::Refused));
        }
        let mut file = ClassFile::parse(class.bytes)?;
        file.ways_in()?.iter().try_for_each(|method| file.call_first(method, AGENT, "admit", Handed::Nothing))?;
        Ok(Some(Edit::Changed(file)))
    }
}
