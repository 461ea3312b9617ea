//! Where a class came from. That is worked out once for each protection domain, and kept in the domain's tag.

use std::path::PathBuf;

use ares_jvm::{Class, Field, Getter, Object, Result, os, vm};
use ares_policy::Site;
use percent_encoding::percent_decode_str;

use super::tag::{Neighbours, Tag};
use super::{Attribution, Author, CodeSource};
use crate::sandboxes::SandboxId;

static DOMAIN: Field = Field::new("java/lang/Class", "protectionDomain");
static DOMAIN_BEFORE_25: Getter =
    Getter::new("java/lang/Class", c"getProtectionDomain0", c"()Ljava/security/ProtectionDomain;");
static CODE_SOURCE: Field = Field::new("java/security/ProtectionDomain", "codesource");
static LOCATION: Field = Field::new("java/security/CodeSource", "location");
static PROTOCOL: Field = Field::new("java/net/URL", "protocol");
static URL_FILE: Field = Field::new("java/net/URL", "file");

/// A folder or jar that a loader was given.
pub(super) struct Location {
    pub real: PathBuf,
    pub sandbox: Option<SandboxId>,
    /// Whether it is that sandbox's only by way of a link.
    is_linked: bool,
}

impl CodeSource {
    const fn of(author: Author) -> Self {
        Self { author, neighbours: Neighbours::NONE }
    }

    /// That of a domain which a trusted loader has used before.
    pub fn known(domain: &Object<'_>) -> Result<Option<Self>> {
        Ok(if let Some(Tag::CodeSource(source)) = Tag::of(domain)? { Some(source) } else { None })
    }
}

impl Attribution {
    /// Whether a class from there can be supervised for its place or its name.
    pub fn may_hold_supervised(&self, source: CodeSource) -> bool {
        let has_packages = || self.agent.sandboxes.find(|it| !it.supervision().packages.is_empty()).is_some();
        source.author.is_supervised() || (source.author == Author::Trusted && has_packages())
    }

    pub(super) fn code_source_of_class(&self, class: &Class<'_>, loader: &Object<'_>) -> Result<CodeSource> {
        match domain_of(class)? {
            Some(domain) => CodeSource::known(&domain)?.map_or_else(|| self.code_source(&domain, loader), Ok),
            None => Ok(CodeSource::of(Author::Trusted)),
        }
    }

    /// Works out the place for which a trusted `loader` uses `domain`.
    pub fn code_source(&self, domain: &Object<'_>, loader: &Object<'_>) -> Result<CodeSource> {
        let source = match url_of(domain)? {
            None => CodeSource::of(Author::Trusted),
            Some(url) if PROTOCOL.require(&url)?.text()? == "jrt" => CodeSource::of(Author::Jdk),
            Some(url) => match self.location_of(&url)? {
                Some(Location { sandbox: Some(sandbox), is_linked, real }) => {
                    // A plugin's manifest can name another's jar, whose rights must not come along.
                    let taker = self.sandbox_of_loader(loader)?.unwrap_or(sandbox);
                    if is_linked && taker == sandbox {
                        self.note_further_place(loader, sandbox, real)?;
                    }
                    self.loaders.note(loader, taker)?;
                    CodeSource { author: Author::Supervised(taker), neighbours: self.neighbours_in(loader)? }
                }
                location => CodeSource::of(self.author_elsewhere(location.map(|it| it.real).as_deref(), loader)?),
            },
        };
        Tag::CodeSource(source).put_on(domain).map(|()| source)
    }

    /// What a `file:` or `jar:` URL names.
    pub(super) fn location_of(&self, url: &Object<'_>) -> Result<Option<Location>> {
        let site = &self.agent.site;
        Ok(paths_in(url, site)?.map(|(outer, inner)| {
            let spelled = inner.map_or(outer.clone(), |inner| outer.join(inner));
            let real = site.real_path(&spelled);
            let sandbox = self.agent.sandboxes.locate(site, &spelled, &real).map(|(sandbox, _)| sandbox);
            let is_linked = sandbox.is_some_and(|id| {
                self.agent.sandboxes.with(id, |it| it.supervision().covers_location(&real)) == Some(false)
            });
            Location { real, sandbox, is_linked }
        }))
    }
}

pub(super) fn domain_of<'e>(class: &Class<'e>) -> Result<Option<Object<'e>>> {
    if vm::release() < 25 { DOMAIN_BEFORE_25.get(class) } else { DOMAIN.get(class) }
}

fn url_of<'e>(domain: &Object<'e>) -> Result<Option<Object<'e>>> {
    CODE_SOURCE.get(domain)?.map_or(Ok(None), |code_source| LOCATION.get(&code_source))
}

/// The folder or jar that a class was loaded from.
pub fn place_of(class: &Class<'_>, site: &Site) -> Result<Option<PathBuf>> {
    domain_of(class)?
        .map_or(Ok(None), |domain| url_of(&domain))?
        .map_or(Ok(None), |url| Ok(outer_path(&url, site)?.map(|path| site.real_path(path))))
}

pub(super) fn is_from_folder(class: &Class<'_>) -> Result<bool> {
    let Some(url) = domain_of(class)?.map_or(Ok(None), |domain| url_of(&domain))? else { return Ok(false) };
    Ok(URL_FILE.require(&url)?.ends_with("/")? && PROTOCOL.require(&url)?.text()? == "file")
}

/// The file that is opened for a `file:` or `jar:` URL.
pub fn outer_path(url: &Object<'_>, site: &Site) -> Result<Option<PathBuf>> {
    Ok(paths_in(url, site)?.map(|(outer, _)| outer))
}

/// That file, and the folder or jar within it, if the URL names one. It reads fields, since a URL's handler may be anyone's.
fn paths_in(url: &Object<'_>, site: &Site) -> Result<Option<(PathBuf, Option<PathBuf>)>> {
    let (protocol, file) = (PROTOCOL.require(url)?.text()?, URL_FILE.require(url)?.text()?);
    let decode = |encoded| os::path_from_bytes(&percent_decode_str(encoded).collect::<Vec<u8>>());
    Ok(split_url(&protocol, &file).map(|(outer, inner)| (site.project_root.join(decode(outer)), inner.map(decode))))
}

/// Spring Boot writes `jar:nested:/app.jar/!lib/a.jar!/`, and used to write `jar:file:/app.jar!/lib/a.jar!/`.
fn split_url<'u>(protocol: &str, file: &'u str) -> Option<(&'u str, Option<&'u str>)> {
    let (outer, inner) = match (protocol, file.split_once(':')) {
        ("file", _) => (file, ""),
        ("nested", _) => file.split_once("/!")?,
        // Tomcat writes `war:file:/a.war*/WEB-INF/classes/` for an archive that it has not unpacked.
        ("war", Some(("file", rest))) => rest.split_once("*/")?,
        ("jar", Some(("war", rest))) => rest.strip_prefix("file:")?.split_once("*/")?,
        ("jar", Some(("nested", rest))) => rest.split_once("/!")?,
        ("jar", Some(("file", rest))) => rest
            .split_once("!/")
            .map_or((rest, ""), |(outer, rest)| (outer, if rest.contains("!/") { rest } else { "" })),
        _ => return None,
    };
    Some((outer, inner.split("!/").next().map(|inner| inner.trim_matches('/')).filter(|inner| !inner.is_empty())))
}

#[cfg(test)]
mod tests {
    use super::split_url;

    #[test]
    fn a_jar_within_a_jar_is_found_in_either_spelling() {
        let inner = Some(("/app.jar", Some("BOOT-INF/lib/a.jar")));
        assert_eq!(split_url("jar", "nested:/app.jar/!BOOT-INF/lib/a.jar!/"), inner);
        assert_eq!(split_url("nested", "/app.jar/!BOOT-INF/lib/a.jar"), inner);
        assert_eq!(split_url("jar", "file:/app.jar!/BOOT-INF/lib/a.jar!/"), inner);
        assert_eq!(
            split_url("jar", "nested:/app.jar/!BOOT-INF/classes/!/"),
            Some(("/app.jar", Some("BOOT-INF/classes")))
        );
        assert_eq!(split_url("jar", "file:/app.jar!/"), Some(("/app.jar", None)));
        assert_eq!(split_url("jar", "http://host/app.jar!/"), None);
    }
}
