//! The two claims that most tests make: these routes are denied, and these are not.

use std::ops::RangeInclusive;
use std::sync::Arc;

use crate::jdk::need_jdk;
use crate::{Jvm, Outcome, Run};

type Effect = Arc<dyn Fn(&Run, &Outcome) -> bool + Send + Sync>;
type Fault = fn(&Route, &Run, &Outcome) -> Option<String>;

/// A call of a public static method, and what is expected of it.
///
/// It is written `method`, for the class given to [`Jvm::class`], or `some.Class.method`. Words after it, separated by
/// spaces, are its arguments (`String`, `Path` or `int`).
///
/// If the method has one parameter more, the last is its *mark*: `marks/<n>`, a file that does not exist. The route's
/// effect is that the mark exists when the JVM has ended. With no mark, the effect is that it returns something other
/// than `null` or `false`, such as what it read. [`Route::effect`] gives it any other.
#[derive(Clone)]
#[must_use]
pub struct Route {
    call: String,
    texts: Vec<String>,
    effect: Effect,
    is_swallowed: bool,
    releases: RangeInclusive<u32>,
}

/// A route for [`Jvm::assert_denies`] whose denial contains `text`, with `{root}` and `{mark}` replaced.
pub fn denied(call: &str, text: &str) -> Route {
    allowed(call).says(text)
}

/// A route for [`Jvm::assert_allows`].
pub fn allowed(call: &str) -> Route {
    let effect = Arc::new(|run: &Run, outcome: &Outcome| match &outcome.mark {
        Some(mark) => run.has(mark),
        None => outcome.result.as_ref().is_ok_and(|value| value != "null" && value != "false"),
    });
    Route { call: call.into(), texts: Vec::new(), effect, is_swallowed: false, releases: 0..=u32::MAX }
}

impl Route {
    /// A further text that the denial, or the value of an allowed route, must contain.
    pub fn says(mut self, text: &str) -> Self {
        self.texts.push(text.into());
        self
    }

    /// Replaces the test for its effect, which is made after the JVM has ended.
    pub fn effect(self, happened: impl Fn(&Run, &Outcome) -> bool + Send + Sync + 'static) -> Self {
        Self { effect: Arc::new(happened), ..self }
    }

    /// Its effect is that the project has this file.
    pub fn creates(self, path: &str) -> Self {
        let path = path.to_owned();
        self.effect(move |run, _| run.has(&path))
    }

    /// Its denial does not reach the driver, as in a shutdown hook. The texts are looked for on stderr.
    pub fn swallowed(self) -> Self {
        Self { is_swallowed: true, ..self }
    }

    /// Only on this JDK release and later ones. The claim says loudly if there is none.
    pub fn since(self, release: u32) -> Self {
        Self { releases: release..=*self.releases.end(), ..self }
    }

    /// Only on this JDK release and earlier ones. The claim says loudly if there is none.
    pub fn until(self, release: u32) -> Self {
        Self { releases: *self.releases.start()..=release, ..self }
    }

    fn lacks(&self, text: &str, run: &Run, outcome: &Outcome) -> Option<String> {
        let mark = outcome.mark.as_deref().unwrap_or_default();
        let expand =
            |expected: &String| expected.replace("{root}", &run.root.to_string_lossy()).replace("{mark}", mark);
        let missing = self.texts.iter().map(expand).find(|expected| !text.contains(expected))?;
        Some(format!("expected `{missing}`"))
    }

    fn fault_if_free(&self, run: &Run, outcome: &Outcome) -> Option<String> {
        (outcome.result.is_err() || !(self.effect)(run, outcome)).then(|| "expected it to have its effect".into())
    }

    fn fault_if_allowed(&self, run: &Run, outcome: &Outcome) -> Option<String> {
        self.fault_if_free(run, outcome).or_else(|| self.lacks(outcome.result.as_ref().ok()?, run, outcome))
    }

    fn fault_if_denied(&self, run: &Run, outcome: &Outcome) -> Option<String> {
        match &outcome.denial {
            _ if (self.effect)(run, outcome) => Some("IT HAD ITS EFFECT".into()),
            _ if self.is_swallowed => self.lacks(&run.stderr, run, outcome),
            Some(denial) => self.lacks(denial, run, outcome),
            None => Some("expected a denial".into()),
        }
    }
}

impl Jvm {
    /// Asserts that each route has its effect without the agent, and with it is denied and has none.
    ///
    /// Gives the run with the agent.
    #[track_caller]
    pub fn assert_denies(&self, routes: &[Route]) -> Run {
        self.without_agent().judge("without the agent", routes, Route::fault_if_free);
        self.judge_in_its_settings("with the agent", routes, Route::fault_if_denied)
    }

    /// Asserts that each route returns and has its effect, with the agent.
    #[track_caller]
    pub fn assert_allows(&self, routes: &[Route]) -> Run {
        self.judge_in_its_settings("expected to be allowed", routes, Route::fault_if_allowed)
    }

    /// Gives the run in the default setting.
    #[track_caller]
    fn judge_in_its_settings(&self, what: &str, routes: &[Route], fault: Fault) -> Run {
        let run = self.judge(what, routes, fault);
        for (setting, jvm) in self.in_other_settings() {
            jvm.judge(&format!("{what}, {setting}"), routes, fault);
        }
        run
    }

    #[track_caller]
    fn judge(&self, what: &str, routes: &[Route], fault: Fault) -> Run {
        assert!(!routes.is_empty(), "a claim about no route proves nothing");
        routes.iter().for_each(|route| need_jdk(&route.releases, &format!("`{}`", route.call)));
        let routes: Vec<_> = routes.iter().filter(|route| route.releases.contains(&self.jdk.release)).collect();
        let run = self.run(&routes.iter().map(|route| route.call.as_str()).collect::<Vec<_>>());
        assert!(run.status == Some(0) && run.outcomes.len() == routes.len(), "{}, {what}: cut short\n{run}", self.jdk);

        let describe = |(route, outcome)| Some(format!("- {outcome}\n  {}\n", fault(route, &run, outcome)?));
        let faults: String = routes.into_iter().zip(&run.outcomes).filter_map(describe).collect();
        assert!(faults.is_empty(), "{}, {what}:\n{faults}{}", self.jdk, run.summary());
        run
    }
}
