//! Spells `-agentpath`, whose syntax has no escapes.

use std::fs::File;
use std::os::fd::AsRawFd;
use std::path::{self, Path};
use std::process;

use anyhow::{Context, Result};

/// The flag. It is valid for as long as this value lives.
pub struct Flag {
    library: String,
    options: Vec<String>,
    /// The files that the flag names by their descriptors.
    held: Vec<File>,
}

impl Flag {
    pub fn new(library: &Path) -> Result<Self> {
        let mut flag = Self { library: String::new(), options: Vec::new(), held: Vec::new() };
        flag.library = flag.spell(library)?;
        Ok(flag)
    }

    pub fn option(&mut self, option: &str) {
        self.options.push(option.to_owned());
    }

    /// Adds an option that names a file. It must exist, unless the flag [can spell](Self::can_spell) it.
    pub fn path(&mut self, key: &str, file: &Path) -> Result<()> {
        let spelled = self.spell(file)?;
        self.options.push(format!("{key}{spelled}"));
        Ok(())
    }

    /// The flag's text, which holds no double quote.
    pub fn text(&self) -> String {
        format!("-agentpath:{}={}", self.library, self.options.join(","))
    }

    /// Whether the flag can hold this path as it is.
    pub fn can_spell(path: &Path) -> bool {
        path.as_os_str().as_encoded_bytes().iter().all(|byte| matches!(byte, b' '..=b'~') && !b",=\"".contains(byte))
    }

    /// An absolute name for `file` that survives the JVM's and the agent's parsing, in any locale.
    ///
    /// A link in a temporary folder would do too, but supervised code that may write there could replace it.
    fn spell(&mut self, file: &Path) -> Result<String> {
        let absolute = path::absolute(file)?;
        if Self::can_spell(&absolute) {
            return Ok(absolute.display().to_string());
        }
        let held = File::open(file).with_context(|| format!("cannot open {}", file.display()))?;
        let name = format!("/proc/{}/fd/{}", process::id(), held.as_raw_fd());
        self.held.push(held);
        Ok(name)
    }
}
