//! Finds the agent, the JDK and the project.

use std::env;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use ares_policy::audit::Folders;
use ares_policy::rules::commands::find_program;
use ares_policy::rules::supervision::Supervision;
use ares_policy::{Policy, Site, Variables};

use crate::properties::Properties;

/// Where Maven and Gradle put the tests' classes and resources.
pub const TEST_OUTPUT: [&str; 6] = [
    "target/test-classes",
    "build/classes/java/test",
    "build/classes/kotlin/test",
    "build/classes/groovy/test",
    "build/classes/scala/test",
    "build/resources/test",
];

/// The real path of `libares.so`: `$ARES_LIBRARY`, beside this program, or in `../lib` from it.
pub fn library() -> Result<PathBuf> {
    if let Some(named) = env::var_os("ARES_LIBRARY").filter(|named| !named.is_empty()).map(PathBuf::from) {
        ensure!(named.is_file(), "ARES_LIBRARY names {}, which is not a file", named.display());
        return Ok(named.canonicalize()?);
    }
    let program = env::current_exe().context("cannot tell where this program is")?;
    let candidates = ["libares.so", "../lib/libares.so"].map(|name| program.with_file_name(name));
    candidates.iter().find_map(|file| file.canonicalize().ok()).with_context(|| {
        format!("libares.so is neither beside {} nor in ../lib from there; set ARES_LIBRARY to it", program.display())
    })
}

/// The JDK that a build would use: `$JAVA_HOME`, or that of the `java` on the `PATH`.
pub fn java_home() -> Option<PathBuf> {
    match env::var_os("JAVA_HOME").filter(|home| !home.is_empty()).map(PathBuf::from) {
        Some(home) => Some(home.canonicalize().unwrap_or(home)),
        None => Some(find_program("java", &env::current_dir().ok()?)?.ancestors().nth(2)?.to_owned()),
    }
}

/// The site of a JVM that a build starts in `project`, as far as that can be told from outside.
pub fn site(project: &Path, properties: &Properties) -> Result<Arc<Site>> {
    let root = project.canonicalize().with_context(|| format!("cannot open the project {}", project.display()))?;
    ensure!(root.is_dir(), "the project {} is not a folder", project.display());
    let missing = || PathBuf::from("/nonexistent");
    let (java, home) = (java_home().unwrap_or_else(missing), env::home_dir().unwrap_or_else(missing));
    let folder = |name, usual| properties.get(name).map_or(usual, |given| root.join(given));
    // The JVM pays no heed to TMPDIR.
    let (home, temp) = (folder("user.home", home), folder("java.io.tmpdir", "/tmp".into()));
    Ok(complete(Site::new(root, java, home, temp), properties))
}

/// The site of a JVM that has told its folders.
pub fn site_with(Folders { project, java, home, temp }: Folders, properties: &Properties) -> Arc<Site> {
    complete(Site::new(project.into(), java.into(), home.into(), temp.into()), properties)
}

/// Adds the properties and the class path.
fn complete(mut site: Site, properties: &Properties) -> Arc<Site> {
    let usual = [
        ("user.dir", site.project_root.clone()),
        ("java.home", site.java_home.clone()),
        ("user.home", site.user_home.clone()),
        ("java.io.tmpdir", site.temp_dir.clone()),
    ];
    let given = properties.clone();
    site.properties = Variables::new(move |name| {
        let usual = || usual.iter().find(|(known, _)| *known == name).map(|(_, folder)| folder.into());
        given.get(name).map(Into::into).or_else(usual)
    });
    site.class_path().extend(&TEST_OUTPUT.map(|folder| site.real_path(folder)));
    site.class_path().extend(&Supervision::main_output(&site));
    Arc::new(site)
}

/// Reads the policy `file` for a JVM in `project`. Both are relative to this process's directory.
pub fn policy(file: &Path, project: &Path, properties: &Properties) -> Result<Policy> {
    let site = site(project, properties)?;
    let absolute = std::path::absolute(file)?;
    site.protected().extend(&[site.real_path(&absolute)]);
    Ok(Policy::load(if project == Path::new(".") { file } else { &absolute }, site)?)
}

/// Whether a policy could not be read only because a property or an environment variable is not set here.
pub fn lacks_variable(error: &anyhow::Error) -> bool {
    error.downcast_ref().is_some_and(ares_policy::read::Error::lacks_variable)
}
