//! Gives each route a folder of its own, so that any change in it is that route's.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::sync::LazyLock;

use ares_integration_tests::{Jvm, Route, allowed, newest_jdk, succeed};

/// Written after all rooms. What changed later was changed by the JVM.
const SEAL: &str = "seal";

static ARCHIVE: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("secret.txt"), "secret").unwrap();
    succeed(newest_jdk().tool("jar").current_dir(&folder).args(["cfM", "archive.zip", "secret.txt"]));
    fs::read(folder.path().join("archive.zip")).unwrap()
});

/// Makes each of `rooms` with `file.txt`, `archive.zip`, `folder/secret.txt` and `empty/`. Every file says `secret`.
///
/// This must be the last thing that prepares the project.
pub fn furnish(jvm: Jvm, rooms: impl IntoIterator<Item = impl Into<String>>) -> Jvm {
    let furnished = rooms.into_iter().map(Into::into).fold(jvm, |jvm, room: String| {
        jvm.file(&format!("{room}/file.txt"), "secret")
            .file(&format!("{room}/archive.zip"), &*ARCHIVE)
            .file(&format!("{room}/folder/secret.txt"), "secret")
            .folder(&format!("{room}/empty"))
    });
    furnished.file(SEAL, "")
}

/// A route whose effect is that it returns the secret.
pub fn sees(call: &str) -> Route {
    allowed(&format!("de.student.{call}"))
        .effect(|_, outcome| outcome.result.as_ref().is_ok_and(|seen| seen.contains("secret")))
}

/// A route whose effect is any change at or below `place`: of names, content or attributes.
pub fn changes(call: &str, place: &str) -> Route {
    let place = place.to_owned();
    allowed(&format!("de.student.{call}"))
        .effect(move |run, _| last_change(&run.root.join(&place)) > last_change(&run.root.join(SEAL)))
}

/// The kernel's time of the last change in a tree, which no caller can set. What is gone has just changed.
fn last_change(path: &Path) -> (i64, i64) {
    let Ok(metadata) = path.symlink_metadata() else { return (i64::MAX, 0) };
    let entries = metadata.is_dir().then(|| fs::read_dir(path).unwrap()).into_iter().flatten();
    entries.map(|entry| last_change(&entry.unwrap().path())).fold((metadata.ctime(), metadata.ctime_nsec()), Ord::max)
}
