//! Libraries and languages that live on reflection keep working on supervised code's own objects.

use ares_integration_tests::{Jvm, allowed, denied};

#[test]
fn gson_jackson_and_kotlin_work() {
    for jvm in Jvm::some("libraries") {
        jvm.policy("{threads: {max: 16}, jvm-settings: deny}").assert_allows(&[
            allowed("de.student.Json.gson").says("[Grade[name=Ada, level=HIGH]]"),
            allowed("de.student.Json.jackson").says("[Grade[name=Ada, level=HIGH]]"),
            allowed("de.student.Idioms.collections").says("Pupil(name=Bo, age=9)"),
            allowed("de.student.Idioms.reflection").says("7, Ada"),
            allowed("de.student.Idioms.coroutines").says("30"),
        ]);
    }
}

#[test]
fn a_coroutine_is_supervised() {
    for jvm in Jvm::some("libraries") {
        let command = denied("de.student.Idioms.commandInCoroutine", "execute Command touch {mark}");
        jvm.policy("threads: allow").assert_denies(&[command]);
    }
}

#[test]
fn common_reflection_helpers_count_as_reflection_itself() {
    for jvm in Jvm::some("junit").into_iter().map(|jvm| jvm.class("de.student.Deputy")) {
        let routes = ["open", "read", "commonsLang", "spring", "assertJ"];
        jvm.assert_denies(&routes.map(|route| denied(route, "open Member de.student.SumTest.")));
        jvm.assert_allows(&[allowed("readOwn").says("mine"), allowed("ordinaryAssertion")]);
    }
}
