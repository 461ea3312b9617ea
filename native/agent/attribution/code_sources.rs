//! Where a class came from. That is worked out once for each protection domain, and kept in the domain's tag.

use std::path::{Path, PathBuf};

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
                Some(Location { sandbox: Some(sandbox), .. }) => {
                    CodeSource { author: Author::Supervised(sandbox), neighbours: self.neighbours_in(loader)? }
                }
                location => CodeSource::of(self.author_elsewhere(location.map(|it| it.real).as_deref(), loader)?),
            },
        };
        Tag::CodeSource(source).put_on(domain).map(|()| source)
    }

    /// Outside the supervised locations, classes are still supervised where supervised code could have put them.
    fn author_elsewhere(&self, real: Option<&Path>, loader: &Object<'_>) -> Result<Author> {
        let writer = real.filter(|_| self.agent.has_supervised_class()).and_then(|it| (self.writer_of)(self.agent, it));
        let sandbox = if writer.is_some() { writer } else { self.plugin_of(loader)? };
        if sandbox.is_none() {
            self.agent.site.class_path().extend(real.map(Path::to_owned).as_slice());
        }
        Ok(sandbox.map_or(Author::Trusted, Author::Supervised))
    }

    /// What a `file:` or `jar:` URL names.
    pub(super) fn location_of(&self, url: &Object<'_>) -> Result<Option<Location>> {
        let site = &self.agent.site;
        Ok(spelled_path(url, site)?.map(|spelled| {
            let real = site.real_path(&spelled);
            let sandbox = self.agent.sandboxes.find(|sandbox| {
                let supervision = sandbox.supervision();
                supervision.covers_location(&real) || (real != spelled && supervision.leads_through(&spelled, site))
            });
            Location { real, sandbox }
        }))
    }
}

fn domain_of<'e>(class: &Class<'e>) -> Result<Option<Object<'e>>> {
    if vm::release() < 25 { DOMAIN_BEFORE_25.get(class) } else { DOMAIN.get(class) }
}

fn url_of<'e>(domain: &Object<'e>) -> Result<Option<Object<'e>>> {
    CODE_SOURCE.get(domain)?.map_or(Ok(None), |code_source| LOCATION.get(&code_source))
}

pub(super) fn is_from_folder(class: &Class<'_>) -> Result<bool> {
    let Some(url) = domain_of(class)?.map_or(Ok(None), |domain| url_of(&domain))? else { return Ok(false) };
    Ok(URL_FILE.require(&url)?.ends_with("/")? && PROTOCOL.require(&url)?.text()? == "file")
}

/// The path of the folder or jar in a `file:` or `jar:` URL. It reads fields, since a URL's handler may be anyone's.
pub fn spelled_path(url: &Object<'_>, site: &Site) -> Result<Option<PathBuf>> {
    let file = URL_FILE.require(url)?.text()?;
    let encoded = match PROTOCOL.require(url)?.text()?.as_str() {
        "file" => Some(file.as_str()),
        "jar" => file.split("!/").next().and_then(|outer| outer.strip_prefix("file:")),
        _ => None,
    };
    let decode = |encoded| os::path_from_bytes(&percent_decode_str(encoded).collect::<Vec<u8>>());
    Ok(encoded.map(|encoded| site.project_root.join(decode(encoded))))
}
