//! `${env.NAME}`, `${property.NAME}` and `${run.NAME}`.

use ares_policy::rules::files::Operation::{Read, Write};
use ares_policy::rules::network::Use::Connect;

use crate::network::to;
use crate::project::Judge;

const FOR_RUNS: &str = "
files: {write: ['${run.workdir}', 'out/${run.id}'], deny: ['out/${run.id}/kept']}
network: {connect: ['${run.host}:80']}
";

fn with_values(values: &[(&str, &str)]) -> Result<Judge, String> {
    let it = Judge::new(&[], FOR_RUNS);
    let values: Vec<_> = values.iter().map(|(name, value)| (name.to_string(), value.to_string())).collect();
    Ok(Judge { policy: it.policy.with_values(&values)?, ..it })
}

#[test]
fn variables_and_properties_are_read_with_the_policy() {
    let it = Judge::new(&[], "files: {read: ['${property.app.home}/*.csv']}\nnetwork: {connect: ['${env.BROKER}:9']}");
    it.allows((Read, "app/a.csv"));
    it.allows(to(Connect, "192.0.2.1:9"));
    it.denies((Read, "a.csv"));
}

#[test]
fn a_rule_holds_only_with_its_values() {
    let it = with_values(&[("workdir", "work"), ("id", "7"), ("host", "192.0.2.1")]).unwrap();
    it.allows((Write, "work/a"));
    it.allows((Write, "out/7/a"));
    it.allows(to(Connect, "192.0.2.1:80"));
    it.denies((Write, "out/7/kept"));
    for it in [Judge::new(&[], FOR_RUNS), with_values(&[("id", ""), ("workdir", "")]).unwrap()] {
        for path in ["a", "out/a", "out/${run.id}/a"] {
            it.denies((Write, path));
        }
    }
}

#[test]
fn a_value_is_never_a_pattern_and_leads_out_of_no_folder() {
    let it = with_values(&[("id", "*"), ("workdir", "${user.home}")]).unwrap();
    it.allows((Write, "out/*/a"));
    it.denies((Write, "out/7/a"));
    it.denies((Write, "../home/a"));
    for value in [("id", ".."), ("id", "/etc"), ("host", "*"), ("host", "10.0.0.0/8")] {
        assert!(with_values(&[value]).is_err_and(|cause| cause.contains("does not fit")), "{value:?}");
    }
}
