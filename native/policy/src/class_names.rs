//! The classes that a folder or jar has.

use std::fs::{self, File};
use std::io;
use std::path::Path;

use rawzip::{RECOMMENDED_BUFFER_SIZE, ZipArchive};

/// A search ends after this many files.
const MOST_FILES: usize = 100_000;

/// The internal names of those in a folder or jar, and in the jars in that folder.
pub fn classes_in(place: &Path) -> Vec<String> {
    let (mut names, mut pending) = (Vec::new(), vec![place.to_owned()]);
    let mut note =
        |file: &str| names.extend(file.strip_suffix(".class").filter(|it| *it != "module-info").map(str::to_owned));
    for _ in 0..MOST_FILES {
        let Some(path) = pending.pop() else { break };
        path.strip_prefix(place).iter().for_each(|name| note(&name.to_string_lossy()));
        if path == place || path.extension().is_some_and(|it| it == "jar") {
            let _ = names_in_jar(&path, |name| note(&String::from_utf8_lossy(name)));
        }
        pending.extend(fs::read_dir(&path).into_iter().flatten().flatten().map(|entry| entry.path()));
    }
    names
}

/// Shows `visit` the name of each file in a jar, as a class loader would ask for it. What is no jar has none.
pub fn names_in_jar(path: &Path, mut visit: impl FnMut(&[u8])) -> io::Result<()> {
    if !path.is_file() {
        return Ok(());
    }
    let mut buffer = vec![0; RECOMMENDED_BUFFER_SIZE];
    let Ok(archive) = ZipArchive::from_file(File::open(path)?, &mut buffer) else { return Ok(()) };
    let mut entries = archive.entries(&mut buffer);
    while let Ok(Some(entry)) = entries.next_entry() {
        let path = entry.file_path();
        let name: &[u8] = path.as_ref();
        let versioned =
            name.strip_prefix(b"META-INF/versions/").and_then(|rest| rest.splitn(2, |byte| *byte == b'/').nth(1));
        visit(versioned.unwrap_or(name));
    }
    Ok(())
}
