//! Finds the classes behind a member's name.

use ares_jvm::{Class, Error, Getter, MemberName, Result, jdk};
use ares_policy::rules::apis::{ApiUse, CONSTRUCTOR};

use crate::attribution::Attribution;

/// Unlike JVMTI, it answers for a class that is not linked.
static INTERFACES: Getter = Getter::new("java/lang/Class", c"getInterfaces0", c"()[Ljava/lang/Class;");

/// Under `Ares.runMain`, calls of `System.exit` go there.
const PROGRAM_EXIT: &str = "io.github.aresagent.ProgramExit";

/// Whether a supervised class may be linked, to see if it has a member of its own.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Look {
    Exact,
    /// While one is being linked, linking another could deadlock.
    AtTrustedOnly,
}

/// The name that a policy has for the class of this internal or binary name.
pub fn dotted(class: &str) -> String {
    class.replace(['/', '$'], ".")
}

pub fn interfaces<'e>(class: &Class<'e>) -> Result<Vec<Class<'e>>> {
    let interfaces = INTERFACES.get(class)?.ok_or(Error::Unexpected)?;
    interfaces.elements()?.map(|interface| interface?.ok_or(Error::Unexpected)?.into_class()).collect()
}

/// The class, its superclasses, and then all their interfaces.
pub fn lineage<'e>(class: &Class<'e>) -> Result<Vec<Class<'e>>> {
    let mut all: Vec<_> = std::iter::successors(Some(class.duplicate()?.into_class()?), Class::superclass).collect();
    let mut next = 0;
    while let Some(class) = all.get(next) {
        class.env().expect_references(all.len());
        for interface in interfaces(class)? {
            if !all.iter().any(|known| known.is_same(&interface)) {
                all.push(interface);
            }
        }
        next += 1;
    }
    Ok(all)
}

/// The names of the members that a class declares, as a policy has them.
pub fn member_names(class: &Class<'_>) -> Result<Vec<String>> {
    jdk::link(class)?;
    let methods = class.methods()?.into_iter().map(|method| Ok(method.name()?.replace("<init>", CONSTRUCTOR)));
    methods.chain(class.field_names()?.into_iter().map(Ok)).collect()
}

/// An empty descriptor stands for all overloads. Generics give an override other types, so only their number counts.
fn declares(class: &Class<'_>, member: &MemberName, is_exact: bool) -> Result<bool> {
    jdk::link(class)?;
    let Some(wanted) = member.method_descriptor() else { return Ok(member_names(class)?.contains(&member.name)) };
    for method in class.methods()? {
        if method.name()? == member.name {
            let own = method.descriptor()?;
            let is_alike = own.parameters().count() == wanted.parameters().count() && !is_exact;
            if is_alike || (own == wanted && !(is_exact && method.is_abstract()?)) {
                return Ok(true);
            }
        }
    }
    Ok(false)
}

/// The use that it is to name `member` in `class`. None if that reaches supervised code's own member.
pub fn resolve(
    attribution: &Attribution,
    class: &Class<'_>,
    member: &MemberName,
    look: Look,
) -> Result<Option<ApiUse>> {
    let is_made = matches!(member.name.as_str(), "" | "<init>");
    let mut names = Vec::new();
    for (distance, class) in lineage(class)?.iter().enumerate() {
        if !attribution.author(class)?.is_supervised() {
            let is_concerned = distance == 0 || is_made || declares(class, member, false)?;
            names.extend(is_concerned.then(|| class.internal_name()).transpose()?.as_deref().map(dotted));
        } else if names.is_empty() && (is_made || (look == Look::Exact && declares(class, member, true)?)) {
            return Ok(None);
        }
    }
    let mut names = names.into_iter();
    Ok(names.next().map(|class| ApiUse {
        class: if class == PROGRAM_EXIT { "java.lang.System".to_owned() } else { class },
        member: (!member.name.is_empty()).then(|| member.name.replace("<init>", CONSTRUCTOR)),
        parameters: member.method_descriptor().map(|descriptor| descriptor.in_source_form()),
        supertypes: names.collect(),
    }))
}
