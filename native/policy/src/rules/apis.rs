//! Which classes and members supervised code may use itself.

use std::fmt::{self, Display};

use crate::{Ground, Verdict};

/// Stands for the constructors of a class, as in `TreeMap::new`.
pub const CONSTRUCTOR: &str = "new";

/// The `apis` section. What no rule matches is allowed.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Apis {
    /// The most specific of those that match decides.
    pub rules: Vec<ApiRule>,
    /// The instructor's words for a student who is denied.
    pub hint: Option<String>,
}

/// A package with its subpackages, a class with its nested classes, or all members of one name.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ApiRule {
    /// With dots only. The empty name is everything.
    pub name: String,
    /// False for an entry under `deny`.
    pub is_allowed: bool,
    /// As it stands in the policy, if it must name something that exists.
    pub written: Option<String>,
}

/// One use of a class that is not supervised. All names have dots only.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct ApiUse {
    /// The class that the code names.
    pub class: String,
    /// None if the code implements the class.
    pub member: Option<String>,
    /// The member's parameter types, if it is no field.
    pub parameters: Option<String>,
    /// Those that declare the member too, nearest first. For a constructor or no member, all.
    pub supertypes: Vec<String>,
}

impl Apis {
    /// Denies all but these packages and the JDK's `java.*`, as Ares 2 does with imports.
    pub fn only(packages: impl Iterator<Item = String>) -> Self {
        let rule = |name: String, is_allowed| ApiRule { name, is_allowed, written: None };
        let allowed = packages.chain(["java".to_owned()]).map(|name| rule(name, true));
        Self { rules: allowed.chain([rule(String::new(), false)]).collect(), hint: None }
    }

    /// Whether anything is denied.
    pub fn is_guarded(&self) -> bool {
        self.rules.iter().any(|rule| !rule.is_allowed)
    }

    pub(crate) fn decide(&self, used: &ApiUse) -> Verdict<'_> {
        let ranked = self.rules.iter().rev().filter_map(|rule| Some((rule.rank(used)?, rule)));
        match ranked.max_by_key(|(rank, _)| *rank) {
            Some((_, rule)) if rule.is_allowed => Verdict::Allow(Ground::Rule(rule)),
            Some((_, rule)) => Verdict::refused(Ground::Rule(rule)),
            None => Verdict::Allow(Ground::Always("no entry of `apis` names it")),
        }
    }

    /// The classes for which a rule denies the member of this name.
    pub fn classes_denying<'a>(&'a self, member: &'a str) -> impl Iterator<Item = &'a str> {
        let denied = self.rules.iter().filter(|rule| !rule.is_allowed);
        denied.filter_map(move |rule| rule.name.strip_suffix(member)?.strip_suffix('.'))
    }
}

/// How closely a rule matches. A later variant wins, and then a higher number.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Surrounding { length: usize },
    Class { nearness: isize },
    Member { nearness: isize },
}

impl ApiRule {
    fn rank(&self, used: &ApiUse) -> Option<Rank> {
        let member = used.member.as_deref();
        // To allow `Map` is not to allow making every kind of map.
        let is_made = member.is_none_or(|member| member == CONSTRUCTOR);
        let supertypes = used.supertypes.iter().filter(|_| !(is_made && self.is_allowed));
        let of_class = |(distance, class): (isize, &String)| match self.name.strip_prefix(class.as_str())? {
            "" => Some(Rank::Class { nearness: -distance }),
            rest => (rest.strip_prefix('.') == Some(member?) && !(is_made && distance > 0))
                .then_some(Rank::Member { nearness: -distance }),
        };
        let surrounds =
            self.name.is_empty() || used.class.strip_prefix(&self.name).is_some_and(|it| it.starts_with('.'));
        let by_class = (0..).zip([&used.class].into_iter().chain(supertypes)).filter_map(of_class).max();
        by_class.or(surrounds.then_some(Rank::Surrounding { length: self.name.len() }))
    }
}

impl ApiUse {
    /// What a rule for just this would say.
    pub fn name(&self) -> String {
        self.member.as_ref().map_or_else(|| self.class.clone(), |member| format!("{}.{member}", self.class))
    }

    /// The name with its parameter types.
    pub fn signature(&self) -> String {
        self.parameters.as_ref().map_or_else(|| self.name(), |parameters| format!("{}({parameters})", self.name()))
    }
}

impl Display for ApiRule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = if self.name.is_empty() { "all else" } else { &self.name };
        write!(f, "{}: {name}", if self.is_allowed { "allow" } else { "deny" })
    }
}
