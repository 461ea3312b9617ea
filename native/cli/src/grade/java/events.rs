//! Makes the tests' results of the events that `Runner.java` tells, also across JVMs that end too soon.

use std::collections::{BTreeMap, HashMap};

use serde::Serialize;

use super::fields;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Passed,
    Failed,
    /// An assumption has failed.
    Skipped,
    #[serde(rename = "skipped")]
    Disabled,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Outcome {
    pub verdict: Verdict,
    pub message: String,
}

/// A method of a test class, by their binary names.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Method {
    pub class: String,
    pub name: String,
}

/// What came of one method.
#[derive(Debug, Default)]
pub struct Invocations {
    /// Each with JUnit's display name.
    pub tests: Vec<(String, Outcome)>,
    /// Whether the method makes its tests as it runs.
    pub is_template: bool,
    /// Why it may have made too few.
    pub cut_short: Option<Outcome>,
}

#[derive(Debug, Default)]
pub struct Results {
    pub methods: BTreeMap<Method, Invocations>,
    /// Failures that belong to no test, as in an `@AfterAll`.
    pub remarks: Vec<String>,
}

/// A test, or a container of tests.
struct Node {
    id: String,
    parent: Option<usize>,
    class: String,
    /// Empty above a method.
    method: String,
    title: String,
    is_test: bool,
    has_started: bool,
    outcome: Option<Outcome>,
}

/// JUnit's tree, as far as it has been told.
#[derive(Default)]
pub struct Tree {
    nodes: Vec<Node>,
    places: HashMap<String, usize>,
    /// Whether the JVM got as far as to look for tests.
    pub is_ready: bool,
    pub is_done: bool,
    /// How many tests there are.
    pub tests: usize,
    /// What JUnit's launcher has thrown.
    pub breakdown: Option<String>,
}

impl Outcome {
    pub fn failed(message: impl Into<String>) -> Self {
        Self { verdict: Verdict::Failed, message: message.into() }
    }
}

impl Tree {
    pub fn take(&mut self, line: &str) {
        match fields(line).iter().map(String::as_str).collect::<Vec<_>>()[..] {
            ["ready"] => self.is_ready = true,
            ["done"] => self.is_done = true,
            ["broken", why] => self.breakdown = Some(why.to_owned()),
            [kind @ ("test" | "container"), id, parent, class, method, title] if !self.places.contains_key(id) => {
                self.add(kind == "test", id, parent, (class, method), title);
            }
            ["started", id] => self.change(id, |node| node.has_started = true),
            [status, id, message] => {
                let verdict = match status {
                    "SUCCESSFUL" => Verdict::Passed,
                    "ABORTED" => Verdict::Skipped,
                    "DISABLED" => Verdict::Disabled,
                    _ => Verdict::Failed,
                };
                self.change(id, |node| {
                    _ = node.outcome.get_or_insert(Outcome { verdict, message: message.to_owned() })
                });
            }
            _ => {}
        }
    }

    fn add(&mut self, is_test: bool, id: &str, parent: &str, source: (&str, &str), title: &str) {
        let parent = self.places.get(parent).copied();
        let (class, method) = match parent.map(|it| &self.nodes[it]) {
            Some(above) if !above.method.is_empty() => (above.class.as_str(), above.method.as_str()),
            Some(above) if source.0.is_empty() => (above.class.as_str(), ""),
            _ => source,
        };
        // Some engines' tests are fields or files.
        let method = if is_test && method.is_empty() { title } else { method };
        let [id, class, method, title] = [id, class, method, title].map(str::to_owned);
        self.tests += usize::from(is_test);
        self.places.insert(id.clone(), self.nodes.len());

        self.nodes.push(Node { id, parent, class, method, title, is_test, has_started: false, outcome: None });
    }

    fn change(&mut self, id: &str, change: impl FnOnce(&mut Node)) {
        if let Some(place) = self.places.get(id) {
            change(&mut self.nodes[*place]);
        }
    }

    fn line<'t>(&'t self, node: &'t Node) -> impl Iterator<Item = &'t Node> {
        std::iter::successors(Some(node), |it| it.parent.map(|parent| &self.nodes[parent]))
    }

    /// Fails what was running when the JVM ended. Says whether another JVM could get further.
    pub fn blame(&mut self, why: &str) -> bool {
        let is_running = |node: &Node| node.has_started && node.outcome.is_none();
        let waiting: Vec<_> = self.nodes.iter().filter(|it| is_running(it)).filter_map(|it| it.parent).collect();
        let mut has_blamed = false;
        for (place, node) in self.nodes.iter_mut().enumerate().filter(|(_, it)| is_running(it)) {
            // A method that has begun to make tests cannot be taken up again.
            if !node.class.is_empty() && (!waiting.contains(&place) || !node.method.is_empty()) {
                node.outcome = Some(Outcome::failed(why));
                has_blamed = true;
            }
            node.has_started = false;
        }
        has_blamed && self.nodes.iter().any(|it| !it.method.is_empty() && !self.is_over(it))
    }

    fn is_over(&self, node: &Node) -> bool {
        self.line(node).any(|it| it.outcome.is_some())
    }

    /// What another JVM must not run again.
    pub fn over(&self) -> impl Iterator<Item = &str> {
        self.nodes.iter().filter(|it| self.is_over(it)).map(|it| it.id.as_str())
    }

    /// A test of which nothing is known fails for the reason `otherwise`.
    pub fn results(&self, otherwise: &str) -> Results {
        let mut results = Results::default();
        for node in &self.nodes {
            let is_bad = |it: &Outcome| it.verdict != Verdict::Passed;
            let from_above = || self.line(node).find_map(|it| it.outcome.clone().filter(is_bad));
            let outcome = node.outcome.clone().or_else(from_above).unwrap_or_else(|| Outcome::failed(otherwise));
            if node.method.is_empty() {
                if let Some(Outcome { verdict: Verdict::Failed, message }) = &node.outcome {
                    results.remarks.push(format!("{}: {message}", node.title));
                }
                continue;
            }
            let method = Method { class: node.class.clone(), name: node.method.clone() };
            let invocations = results.methods.entry(method).or_default();
            if node.is_test {
                invocations.tests.push((node.title.clone(), outcome));
            } else {
                invocations.is_template = true;
                invocations.cut_short = invocations.cut_short.take().or(Some(outcome).filter(is_bad));
            }
        }
        results
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const PLAN: &str = "container E    e\ncontainer A E A  a\ntest A1 A A one 1\ncontainer A2 A A many 2\n\
                        test A3 A A three 3\ncontainer B E B  b\ntest B1 B B one 1\nstarted E\nstarted A";

    fn tell(tree: &mut Tree, events: &str) {
        PLAN.lines().chain(events.split(',')).for_each(|line| tree.take(line));
    }

    fn verdicts(tree: &Tree) -> Vec<String> {
        let show = |(method, it): (Method, Invocations)| {
            let tests = it.tests.into_iter().map(|(_, outcome)| outcome).chain(it.cut_short);
            let tests: Vec<_> = tests.map(|it| format!("{:?} {}", it.verdict, it.message)).collect();
            format!("{}.{}: {}", method.class, method.name, tests.join("/"))
        };
        tree.results("unknown").methods.into_iter().map(show).collect()
    }

    #[test]
    fn a_jvm_that_ends_costs_only_what_was_running() {
        let mut tree = Tree::default();
        tell(&mut tree, "started A1,SUCCESSFUL A1 ,started A2,test A2a A2   x,started A2a");
        assert!(tree.blame("ended"));
        assert_eq!(tree.over().collect::<Vec<_>>(), ["A1", "A2", "A2a"]);
        tell(&mut tree, "started A3,SUCCESSFUL A3 ,SUCCESSFUL A ,started B");
        assert!(!tree.blame("ended+again"));
        let expected =
            ["A.many: Failed ended/Failed ended", "A.one: Passed ", "A.three: Passed ", "B.one: Failed ended+again"];
        assert_eq!(verdicts(&tree), expected);
    }

    #[test]
    fn a_test_that_never_ran_has_not_passed() {
        let mut tree = Tree::default();
        tell(&mut tree, "SUCCESSFUL A ,ABORTED B off,SUCCESSFUL E ");
        let expected =
            ["A.many: Failed unknown", "A.one: Failed unknown", "A.three: Failed unknown", "B.one: Skipped off"];
        assert_eq!(verdicts(&tree), expected);
    }
}
