//! Takes the place of Ares 2's security extension, which its `@Public` and `@Hidden` bring along.
//!
//! That extension analyses the submission for seconds within a test's time limit, and fails code that the policy
//! allows. Its deadlines, hidden tests and streams are other extensions, and stay.

use ares_jvm::{ClassFile, Edit, NewClass};
use memchr::memmem;

const PACKAGE: &str = "de/tum/cit/ase/ares/api/";

/// For a trusted class. The annotation that lists the extensions names another of them twice, which counts once.
pub fn edit(class: &NewClass<'_>) -> Edit {
    let Some(engine) = class.name.strip_prefix(PACKAGE).and_then(|name| name.strip_suffix("AresTest")) else {
        return Edit::Unchanged;
    };
    let [security, guard] = ["SecurityExtension", "TestGuard"].map(|it| constant(&format!("L{PACKAGE}{engine}{it};")));
    let replaced = memmem::find(class.bytes, &security).and_then(|start| {
        let (before, rest) = class.bytes.split_at(start);
        ClassFile::parse(&[before, &guard, rest.strip_prefix(&security[..])?].concat()).ok()
    });
    // Otherwise both enforce, which lets nothing more through.
    replaced.map_or(Edit::Unchanged, Edit::Changed)
}

/// A text as a class file holds it.
fn constant(text: &str) -> Vec<u8> {
    [&[1][..], &(text.len() as u16).to_be_bytes(), text.as_bytes()].concat()
}
