//! Which hosts and ports a policy allows. No resolver is asked.

use ares_policy::Reason::{NoRule, NotPermitted};
use ares_policy::Request;
use ares_policy::rules::network::Use::{self, Connect, Listen, Receive, Send};
use ares_policy::rules::network::{Endpoint, NetworkAccess};

use crate::project::{Judge, ares2};

/// An address, then the names that resolved to it.
fn endpoint(text: &str) -> Endpoint {
    let mut words = text.split(' ');
    Endpoint::Inet { address: words.next().unwrap().parse().unwrap(), names: words.map(Into::into).collect() }
}

pub fn to(what: Use, text: &str) -> Request {
    Request::Network(NetworkAccess::Endpoint(what, endpoint(text)))
}

fn look_up(name: &str) -> Request {
    Request::Network(NetworkAccess::LookUp(name.into()))
}

fn native(section: &str) -> Judge {
    Judge::new(&[], &format!("network: {{{section}}}"))
}

fn with_flags(host: &str, port: u16, flags: &str) -> Judge {
    let all = ["openConnections", "sendData", "receiveData"].map(|key| format!("{key}: {}", flags.contains(&key[..4])));
    Judge::new(&[], &ares2("Connections", &format!("{{onTheHost: '{host}', onThePort: {port}, {}}}", all.join(", "))))
}

#[test]
fn one_rule_must_match_host_and_port() {
    let it = native("connect: ['192.0.2.1:80', '192.0.2.2:*', '[2001:db8::1]:443', '*:53']");
    it.allows(to(Connect, "192.0.2.1:80"));
    it.allows(to(Send, "192.0.2.1:80"));
    it.allows(to(Connect, "[::ffff:192.0.2.1]:80"));
    it.allows(to(Connect, "192.0.2.2:9"));
    it.allows(to(Connect, "[2001:db8:0::1]:443"));
    it.allows(to(Connect, "192.0.2.9:53"));
    assert_eq!(it.denies(to(Connect, "192.0.2.1:443")), NotPermitted);
    assert_eq!(it.denies(to(Listen, "192.0.2.1:80")), NoRule);
    it.denies(Request::Network(NetworkAccess::Endpoint(Connect, Endpoint::Unknown)));
}

#[test]
fn a_star_covers_subdomains_alone() {
    let it = native("connect: '*.example.org:443'");
    it.allows(to(Connect, "192.0.2.1:443 a.b.example.org"));
    it.allows(look_up("WWW.Example.org."));
    it.denies(to(Connect, "192.0.2.1:443"));
    it.denies(look_up("example.org"));
    it.denies(look_up("badexample.org"));
    it.denies(look_up("a.example.org.test"));
}

#[test]
fn listening_on_loopback_is_not_listening_everywhere() {
    let it = native("listen: '127.0.0.1:*'");
    it.allows(to(Listen, "127.0.0.1:0"));
    it.denies(to(Listen, "0.0.0.0:0"));
    it.denies(to(Connect, "127.0.0.1:80"));
    native("listen: '0.0.0.0:80'").allows(to(Listen, "[::]:80"));
}

#[test]
fn a_server_may_answer_but_not_call_out() {
    let it = native("listen: '0.0.0.0:80'");
    it.allows(Request::Network(NetworkAccess::Served(Send, endpoint("192.0.2.1:80"))));
    it.denies(Request::Network(NetworkAccess::Served(Send, endpoint("192.0.2.1:81"))));
    native("listen: '*:*'").denies(to(Send, "192.0.2.1:80"));
}

#[test]
fn a_client_may_take_a_port_if_it_may_connect() {
    let port = || Request::Network(NetworkAccess::ClientPort(endpoint("0.0.0.0:0")));
    native("connect: '192.0.2.1:80'").allows(port());
    native("listen: '*:*'").allows(port());
    native("listen: '127.0.0.1:80'").denies(port());
    native("").denies(port());
}

#[test]
fn a_unix_socket_needs_a_rule_of_its_own() {
    let it = native("connect: ['unix:run', '*:*']");
    let socket = |path| Request::Network(NetworkAccess::Endpoint(Connect, Endpoint::Unix(it.project.path(path))));
    it.allows(socket("run/a.sock"));
    it.denies(socket("run2/a.sock"));
}

#[test]
fn ares_2s_flags_are_separate() {
    let it = with_flags("192.0.2.1", 0, "open send");
    it.allows(to(Connect, "192.0.2.1:7"));
    it.allows(to(Send, "192.0.2.1:7"));
    assert_eq!(it.denies(to(Receive, "192.0.2.1:7")), NoRule);
    assert!(it.policy.network.rules().unwrap().restricts_traffic());
    assert!(!native("connect: '*:*'").policy.network.rules().unwrap().restricts_traffic());
    with_flags("::1", 80, "send receive").denies(to(Connect, "[::1]:80"));
}

#[test]
fn unlike_ares_listening_needs_a_rule() {
    with_flags("127.0.0.1", 80, "open").allows(to(Listen, "127.0.0.1:80"));
    with_flags("127.0.0.1", 80, "open").denies(to(Listen, "127.0.0.1:81"));
    with_flags("127.0.0.1", 80, "send receive").denies(to(Listen, "127.0.0.1:80"));
}

#[test]
fn unlike_ares_a_look_up_needs_a_rule() {
    with_flags("example.org", 80, "open").allows(look_up("example.org"));
    with_flags("example.org", 80, "open").allows(look_up("www.example.org"));
    with_flags("example.org", 80, "open").denies(look_up("example.com"));
    with_flags("example.org", 80, "").denies(look_up("example.org"));
}

#[test]
fn unlike_ares_hosts_are_compared_by_address() {
    with_flags("localhost", 80, "open").allows(to(Connect, "127.0.0.1:80"));
    with_flags("localhost", 80, "open").denies(to(Connect, "192.0.2.1:80"));
    with_flags("127.0.0.1", 80, "open").allows(look_up("localhost"));
}

#[test]
fn unlike_ares_any_host_is_no_unix_socket() {
    let socket = NetworkAccess::Endpoint(Connect, Endpoint::Unix("/run/a.sock".into()));
    with_flags("*", 0, "open").denies(Request::Network(socket));
}

#[test]
fn a_range_covers_its_addresses_and_ports() {
    let it = native("connect: ['10.0.0.0/8:9092-9094', '[2001:db8::]/32:1', '192.0.2.128/25:*']");
    for inside in
        ["10.0.0.0:9092", "10.255.255.255:9094", "[::ffff:10.1.2.3]:9093", "[2001:db8:f::1]:1", "192.0.2.128:7"]
    {
        it.allows(to(Connect, inside));
    }
    for outside in ["11.0.0.0:9092", "10.0.0.1:9091", "10.0.0.1:9095", "[2001:db9::1]:1", "192.0.2.127:7"] {
        it.denies(to(Connect, outside));
    }
}

#[test]
fn deny_beats_any_grant_and_judges_the_address_that_is_reached() {
    let it = native("connect: ['*:*', '*.example.org:*'], deny: ['192.0.2.0/24:*', 'localhost:22', '*.inner.org:*']");
    it.allows(to(Connect, "198.51.100.1:80 a.example.org"));
    it.allows(to(Connect, "127.0.0.1:23"));
    let reached = ["192.0.2.1:80 a.example.org", "[::ffff:192.0.2.1]:80", "127.0.0.1:22", "0.0.0.0:22"];
    for denied in reached.into_iter().chain(["198.51.100.1:80 a.inner.org"]) {
        it.denies(to(Connect, denied));
        it.denies(to(Send, denied));
    }
}
