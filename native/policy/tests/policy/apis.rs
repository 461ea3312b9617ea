use ares_policy::Request;
use ares_policy::rules::apis::ApiUse;

use crate::project::{Judge, Project};

/// `class.member`, and then its supertypes.
fn using(text: &str) -> Request {
    let mut names = text.split(' ').map(|name| format!("java.util.{name}"));
    let first = names.next().unwrap();
    let (class, member) = first.rsplit_once('.').unwrap();
    Request::Api(ApiUse {
        class: class.into(),
        member: Some(member.into()),
        parameters: None,
        supertypes: names.collect(),
    })
}

#[test]
fn the_most_specific_entry_wins() {
    let judge = Judge::new(
        &[],
        "apis:
           deny: [java.util, java.util.List.sort, java.util.concurrent.atomic.AtomicLong]
           allow: [java.util.ArrayList, java.util.Map, java.util.concurrent.atomic, java.util.Arrays.fill]",
    );
    for allowed in
        ["ArrayList.add List", "Arrays.fill", "Map.Entry.getKey", "TreeMap.put Map", "concurrent.atomic.X.get"]
    {
        judge.allows(using(allowed));
    }
    for denied in
        ["ArrayList.sort List", "Arrays.fillIn", "Arrays.sort", "TreeMap.new Map", "concurrent.atomic.AtomicLong.get"]
    {
        judge.denies(using(denied));
    }
}

#[test]
fn a_class_covers_its_subtypes_and_a_package_does_not() {
    Judge::new(&[], "apis: {deny: [java.util.List]}").denies(using("ArrayList.new List"));
    Judge::new(&[], "apis: {deny: [java.util.ArrayList.new]}").allows(using("Sub.new ArrayList"));
    Judge::new(&[], "apis: {deny: [java.util.function]}")
        .allows(using("IntSummaryStatistics.accept function.IntConsumer"));
    Judge::new(&[], "apis: {deny: [java.util.Array]}").allows(using("Arrays.sort"));
}

#[test]
fn an_entry_may_be_spelled_as_java_and_javadoc_do() {
    for entry in ["Map.Entry.getKey()", "Map$Entry#getKey", "Map.Entry::getKey", "Map.Entry.*", "*"] {
        Judge::new(&[], &format!("apis: {{deny: ['java.util.{entry}']}}")).denies(using("Map.Entry.getKey"));
    }
}

#[test]
fn what_could_mean_nothing_or_two_things_is_an_error() {
    let project = Project::with(&[]);
    for (section, cause) in [
        ("{deny: ['java.util.Arrays.sort(int[])']}", "write `java.util.Arrays.sort` for all of them"),
        ("{deny: ['java.util.*.sort']}", "is not the name of a package, class or member"),
        ("{allow: [java.util.List]}", "nothing is denied"),
        ("{deny: [java.util.List], allow: [java.util.List]}", "both denied and allowed"),
        ("[java.util.List]", "the keys here are `deny`, `allow`, `hint`"),
    ] {
        let error = project.error(&format!("apis: {section}"));
        assert!(error.contains(cause), "{error}");
    }
}
