//! Lists every use of a forbidden API, also in code that never runs.

use std::collections::BTreeSet;

use ares_jvm::{Object, Result, jdk};
use ares_policy::class_names::classes_in;
use ares_policy::rules::supervision::Supervision;
use ares_policy::{Place, Request};

use crate::guards::Context;
use crate::sync::lock;

impl Context {
    /// Each use that the current thread's rules deny, as `API (File.java:line)` in the order of the source. Then the hints.
    pub fn forbidden_api_uses(
        &self,
        supervision: &Supervision,
        loader: &Object<'_>,
    ) -> Result<(Vec<String>, Vec<String>)> {
        self.attribution.survey_class_path(loader)?;
        let class_path =
            if supervision.packages.is_empty() { Vec::new() } else { self.agent.site.class_path().to_vec() };
        let by_package = class_path.iter().flat_map(|entry| classes_in(entry));
        let by_package = by_package.filter(|name| supervision.covers_package(&name.replace('/', ".")));
        for name in supervision
            .locations
            .iter()
            .flat_map(Place::matches)
            .flat_map(|location| classes_in(&location))
            .chain(by_package)
        {
            // Linking marks a class. One that cannot be linked cannot run either.
            let _ = jdk::load_class(loader, &name).and_then(|class| jdk::link(&class));
        }
        let places = lock(&self.api_marks.places).by_number.clone();
        let (mut uses, mut hints) = (BTreeSet::new(), BTreeSet::new());
        for place in places.iter().map(|entry| &entry.place).filter(|place| !place.depends_on_receiver) {
            let call_site = &place.call_site;
            let Ok(host) = jdk::load_class(loader, &call_site.class) else { continue };
            let Some((used, sandbox)) =
                self.use_at(place, &host).ok().flatten().zip(self.attribution.author(&host)?.sandbox())
            else {
                continue;
            };
            let shown = format!("{} ({})", used.name(), call_site.place());
            if let Some(advice) = self.enforcer.advice_against(loader.env(), sandbox, &Request::Api(used)) {
                uses.insert((call_site.file.clone(), call_site.line, shown));
                hints.insert(advice);
            }
        }
        Ok((uses.into_iter().map(|(.., shown)| shown).collect(), hints.into_iter().collect()))
    }
}
