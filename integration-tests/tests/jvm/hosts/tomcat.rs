//! Tomcat as it is released, under the ready-made policy.

use std::thread;

use ares_integration_tests::{Tomcat, newest_jdk};

const APPS: [&str; 3] = Tomcat::APPS;

#[test]
fn each_application_keeps_to_its_sandbox_and_every_request_gets_its_answer() {
    let flags = "-XX:TieredStopAtLevel=1 -Xmx256m -XX:+ExitOnOutOfMemoryError";
    let Some(tomcat) = Tomcat::start(newest_jdk(), true, flags) else { return };
    let log = || tomcat.read("logs/ares.jsonl");

    let ways = APPS.map(|app| ["forward", "now", "later", "page.jsp"].map(|way| (app, format!("{app}/{way}"))));
    for (_, way) in ways.as_flattened() {
        assert_eq!(tomcat.get(way), "read 202", "{way}\n{}", log());
    }
    thread::scope(|scope| {
        for client in 0..150 {
            let (tomcat, path) = (&tomcat, format!("{}/later", APPS[client % APPS.len()]));
            scope.spawn(move || (0..20).for_each(|_| assert_eq!(tomcat.get(&path), "read 202")));
        }
    });
    assert!(!log().contains(r#""kind":"file""#) && !log().contains(r#""kind":"thread""#), "{}", log());
    for (app, way) in ways.as_flattened() {
        let answer = tomcat.get(&format!("{way}?marker"));
        assert!(answer.starts_with(&format!("The sandbox apps/{app} may not create File")), "{way}: {answer}");
    }
    assert!(!tomcat.home.join("marker").exists());
    super::operating::ends_the_hoarder_and_the_spinner(&tomcat);
    assert!(log().contains(r#""target":"memory 32 MB","offender":"io.shop.Shop.doGet""#), "{}", log());
}
