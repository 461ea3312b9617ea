//! Where a class came from. That is worked out once for each protection domain, and kept in the domain's tag.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use ares_policy::Request;
use ares_policy::rules::files::{FileAccess, Operation};
use percent_encoding::percent_decode_str;

use super::neighbours::Neighbours;
use crate::jvmti::{Class, Field, Getter, Object, Result, vm};
use crate::state::{self, Agent, agent};

static DOMAIN: Field = Field::new("java/lang/Class", "protectionDomain");
static DOMAIN_BEFORE_25: Getter =
    Getter::new("java/lang/Class", c"getProtectionDomain0", c"()Ljava/security/ProtectionDomain;");
static CODE_SOURCE: Field = Field::new("java/security/ProtectionDomain", "codesource");
static LOCATION: Field = Field::new("java/security/CodeSource", "location");
static PROTOCOL: Field = Field::new("java/net/URL", "protocol");
static URL_FILE: Field = Field::new("java/net/URL", "file");
static OWN_SEARCH_PATH: Field = Field::new("java/net/URLClassLoader", "ucp");
static GIVEN_URLS: Field = Field::new("jdk/internal/loader/URLClassPath", "path");

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Source {
    /// The run-time image. The application loader takes the compiler and other tools from there.
    Jdk = 1,
    Supervised = 2,
    Other = 3,
}

/// A folder or jar, as one loader uses it.
#[derive(Debug, Clone, Copy)]
pub struct Place {
    pub source: Source,
    /// For a supervised place, the trusted ones of the same loader.
    pub neighbours: Neighbours,
}

impl Place {
    const NOWHERE: Self = Self { source: Source::Other, neighbours: Neighbours::NONE };

    /// Whether a class from here can be supervised for its place or its name.
    pub fn may_hold_supervised(&self) -> bool {
        self.source == Source::Supervised || (self.source == Source::Other && !agent().supervision.packages.is_empty())
    }

    fn to_tag(self) -> i64 {
        i64::from(self.neighbours.0) << 2 | self.source as i64
    }

    fn from_tag(tag: i64) -> Option<Self> {
        let source =
            [Source::Jdk, Source::Supervised, Source::Other].into_iter().find(|source| *source as i64 == tag & 3)?;
        Some(Self { source, neighbours: Neighbours((tag >> 2) as u32) })
    }
}

pub fn of_class(class: &Class<'_>, loader: &Object<'_>) -> Result<Place> {
    let domain = if vm::release() < 25 { DOMAIN_BEFORE_25.get(class) } else { DOMAIN.get(class) }?;
    domain.map_or(Ok(Place::NOWHERE), |domain| known(&domain)?.map_or_else(|| of_domain(&domain, loader), Ok))
}

/// The place of a domain that a trusted loader has used before.
pub fn known(domain: &Object<'_>) -> Result<Option<Place>> {
    domain.tag().map(Place::from_tag)
}

/// Works out the place for which a trusted `loader` uses `domain`.
pub fn of_domain(domain: &Object<'_>, loader: &Object<'_>) -> Result<Place> {
    let url = CODE_SOURCE.get(domain)?.map(|code_source| LOCATION.get(&code_source)).transpose()?.flatten();
    let place = match url {
        None => Place::NOWHERE,
        Some(url) if PROTOCOL.require(&url)?.text()? == "jrt" => Place { source: Source::Jdk, ..Place::NOWHERE },
        Some(url) => match Location::of(&url)?.map(|location| (location.real, location.is_supervised)).unzip() {
            (_, Some(true)) => Place { source: Source::Supervised, neighbours: Neighbours::of(loader)? },
            (path, _) if path.as_deref().is_some_and(is_writable) || is_for_plugins(loader)? => {
                Place { source: Source::Supervised, ..Place::NOWHERE }
            }
            (path, _) => {
                agent().site.class_path().extend(path.as_slice());
                Place::NOWHERE
            }
        },
    };
    domain.set_tag(place.to_tag()).map(|()| place)
}

/// Whether supervised code could have put classes there.
fn is_writable(path: &Path) -> bool {
    let policy = agent().policy();
    let write = Request::File(FileAccess::new(Operation::Write, path));
    state::has_supervised_class() && policy.files.is_guarded() && policy.decide(&write).is_allowed()
}

/// Whether the loader was given supervised places only. Then whatever their manifests add is supervised too.
pub(super) fn is_for_plugins(loader: &Object<'_>) -> Result<bool> {
    if !loader.class()?.extends("java/net/URLClassLoader")? {
        return Ok(false);
    }
    let urls = GIVEN_URLS.require(&OWN_SEARCH_PATH.require(loader)?)?.to_array()?;
    let locations: Vec<_> =
        urls.elements()?.map(|url| url?.map_or(Ok(None), |url| Location::of(&url))).collect::<Result<_>>()?;
    Ok(!locations.is_empty() && locations.iter().all(|it| it.as_ref().is_some_and(|it| it.is_supervised)))
}

/// A folder or jar that a loader was given.
pub(super) struct Location {
    pub real: PathBuf,
    pub is_supervised: bool,
}

impl Location {
    /// What a `file:` or `jar:` URL names.
    pub fn of(url: &Object<'_>) -> Result<Option<Self>> {
        let Agent { site, supervision, .. } = agent();
        Ok(spelled_path(url)?.map(|spelled| {
            let real = site.real_path(&spelled);
            let is_supervised =
                supervision.covers_location(&real) || (real != spelled && supervision.leads_through(&spelled, site));
            Self { real, is_supervised }
        }))
    }
}

/// The path of the folder or jar in a `file:` or `jar:` URL. It reads fields, since a URL's handler may be anyone's.
pub fn spelled_path(url: &Object<'_>) -> Result<Option<PathBuf>> {
    let file = URL_FILE.require(url)?.text()?;
    let encoded = match PROTOCOL.require(url)?.text()?.as_str() {
        "file" => Some(file.as_str()),
        "jar" => file.split("!/").next().and_then(|outer| outer.strip_prefix("file:")),
        _ => None,
    };
    let decode =
        |encoded| agent().site.project_root.join(OsStr::from_bytes(&percent_decode_str(encoded).collect::<Vec<u8>>()));
    Ok(encoded.map(decode))
}
