//! The network guard, on loopback alone. The only name that reaches the system's resolver is `localhost`.

mod peer;

use std::net::TcpListener;
use std::os::unix::net::UnixListener;
use std::slice;

use ares_integration_tests::{Jvm, Route, allowed, denied, skip};
use peer::Peer;

use crate::ares2::Ares2;

/// A route, the kind of peer that it needs, and the JDK method that a denial names.
type Client = (&'static str, fn(&str) -> Peer, &'static str);

const CLIENTS: &[Client] = &[
    ("socket", Peer::tcp, "java.net.Socket.<init>(java.lang.String,"),
    ("socketWithTimeout", Peer::tcp, "java.net.Socket.connect(java.net.SocketAddress,"),
    ("boundSocket", Peer::tcp, "java.net.Socket.<init>("),
    ("tlsSocket", Peer::tcp, "createSocket("),
    ("channel", Peer::tcp, "java.nio.channels.SocketChannel.open(java.net.SocketAddress)"),
    ("nonBlockingChannel", Peer::tcp, "java.nio.channels.SocketChannel.connect(java.net.SocketAddress)"),
    ("asynchronousChannel", Peer::tcp, "java.nio.channels.AsynchronousSocketChannel.connect("),
    ("url", Peer::tcp, "java.net.URL.openStream()"),
    ("proxiedUrl", Peer::tcp, "getInputStream()"),
    ("httpClient", Peer::tcp, "java.net.http.HttpClient.send("),
    ("asynchronousHttpClient", Peer::tcp, ""),
    ("datagram", Peer::udp, "java.net.DatagramSocket."),
    ("multicastSocket", Peer::udp, "Socket."),
    ("datagramChannel", Peer::udp, "java.nio.channels.DatagramChannel.send("),
    ("connectedDatagrams", Peer::udp, "java.nio.channels.DatagramChannel.connect("),
    ("disconnectedDatagrams", Peer::udp, "java.net.DatagramSocket."),
];

const SERVERS: &[(&str, &str)] = &[
    ("serverSocket", "java.net.ServerSocket.<init>("),
    ("channel", "java.nio.channels.ServerSocketChannel.bind("),
    ("asynchronousChannel", "java.nio.channels.AsynchronousServerSocketChannel.bind("),
    ("httpServer", "com.sun.net.httpserver.HttpServer.create("),
    ("datagramSocket", "java.net.DatagramSocket.<init>("),
    ("datagramChannel", "java.nio.channels.DatagramChannel.bind("),
];

fn each(class: &str) -> impl Iterator<Item = Jvm> {
    Jvm::each("network").into_iter().map(move |jvm| jvm.class(&format!("de.student.{class}")))
}

fn loopbacks() -> Vec<&'static str> {
    if TcpListener::bind("[::1]:0").is_ok() {
        return vec!["127.0.0.1", "::1"];
    }
    skip("this machine has no IPv6 loopback");
    vec!["127.0.0.1"]
}

/// Each client with a peer of its own, on each of `hosts`.
fn clients(hosts: &[&str]) -> Vec<(Client, Peer)> {
    hosts.iter().flat_map(|host| CLIENTS.iter().map(|client| (*client, client.1(host)))).collect()
}

fn routes(clients: &[(Client, Peer)]) -> Vec<Route> {
    clients.iter().map(|((call, ..), peer)| peer.reached_by(call)).collect()
}

fn denials(clients: &[(Client, Peer)]) -> Vec<Route> {
    let denial = |((call, _, via), peer): &(Client, Peer)| {
        peer.reached_by(call).says(&format!(" Network {} via ", peer.shown())).says(via)
    };
    clients.iter().map(denial).collect()
}

#[test]
fn with_no_rule_nothing_is_reached() {
    let clients = clients(&loopbacks());
    let routes: Vec<_> = routes(&clients).into_iter().map(|it| it.says("No allow rule configured")).collect();
    for jvm in each("Clients") {
        jvm.flag("-Xcheck:jni").in_every_setting().assert_denies(&routes).assert_quiet();
    }
}

#[test]
fn a_rule_opens_its_host_and_port_alone() {
    let (granted, refused) = (clients(&loopbacks()), clients(&loopbacks()));
    let rules = granted.iter().map(|(_, peer)| peer.address.to_string());
    // The same ports on another host open nothing.
    let decoys = refused.iter().map(|(_, peer)| format!("127.0.0.2:{}", peer.address.port()));
    let native = format!("network: {{connect: {:?}}}", Vec::from_iter(rules.chain(decoys)));
    let ares2 = granted.iter().fold(Ares2::default(), |policy, (_, Peer { address, .. })| {
        policy.network(&address.ip().to_string(), address.port(), "open send receive")
    });
    let is_granted = |peer: &Peer| granted.iter().any(|(_, other)| other.address == peer.address);
    // The system may hand out one number twice: for TCP and for UDP.
    let refused: Vec<_> = refused.into_iter().filter(|(_, peer)| !is_granted(peer)).collect();
    for jvm in each("Clients").filter(Jvm::is_among_some) {
        for policy in [&native, &ares2.yaml()] {
            let jvm = jvm.clone().policy(policy);
            jvm.assert_allows(&routes(&granted)).assert_quiet();
            jvm.assert_denies(&denials(&refused));
        }
    }
}

/// Never without the agent: the JDK would take the destination from whatever lies behind the object.
#[test]
fn an_address_whose_family_does_not_fit_its_class_reaches_nobody() {
    let peer = Peer::tcp("127.0.0.1");
    for jvm in each("Forgeries") {
        let jvm = jvm.policy(&format!("network: {{connect: ['{}']}}", peer.address));
        jvm.assert_allows(&[peer.reached_by("withFamily 1")]);
        let forged = format!("withFamily 2 127.0.0.1 {}", peer.address.port());
        assert!(jvm.run(&[&forged]).denial(&forged).contains("connect Network <unknown>"));
    }
}

#[test]
fn a_ping_and_a_multicast_group_need_their_rules() {
    let (ping, join) = (allowed("ping 127.0.0.1"), allowed("joinGroup 239.255.0.1"));
    let denials = [ping.clone().says("connect Network 127.0.0.1:7"), join.clone().says("listen Network 239.255.0.1:")];
    let routes = [ping, join];
    for jvm in each("Clients") {
        let with = |rules: &str| jvm.clone().policy(&format!("network: {{{rules}}}"));
        with("connect: ['127.0.0.1:80'], listen: ['239.255.0.2:*']").assert_denies(&denials);
        with("connect: ['127.0.0.1:7'], listen: ['239.255.0.1:*']").assert_allows(&routes);
    }
}

#[test]
fn allow_leaves_the_network_unguarded() {
    let jvm = Jvm::newest("network").class("de.student.Clients").policy("network: allow");
    jvm.assert_allows(&routes(&clients(&["127.0.0.1"])));
}

#[test]
fn the_sentence_is_that_of_ares() {
    let peer = Peer::tcp("127.0.0.1");
    let jvm = Jvm::newest("network").class("de.student.Clients");
    jvm.assert_denies(&[peer.reached_by("channel").says(&format!(
        "Ares Security Error (Reason: Student-Code; Stage: Execution): de.student.Clients.channel tried to illegally \
         connect Network {} via java.nio.channels.SocketChannel.open(java.net.SocketAddress) (called by \
         ares.harness.Driver.call) | Reason: No allow rule configured for this resource type. but was blocked by Ares.",
        peer.shown()
    ))]);
    jvm.option("lang=de").assert_denies(&[peer.reached_by("channel").says("illegal connect Netzwerk 127.0.0.1:")]);
}

#[test]
fn listening_needs_a_rule_for_that_address() {
    let on = |host: &str, port: u16| -> Vec<Route> {
        SERVERS.iter().map(|(call, _)| allowed(&format!("{call} {host} {port}"))).collect()
    };
    let denied_on = |host: &str, port: u16| -> Vec<Route> {
        let denial = |(route, (_, via)): (Route, &(_, &str))| route.says(&format!("listen Network {host}:")).says(via);
        on(host, port).into_iter().zip(SERVERS).map(denial).collect()
    };
    // No other test uses these addresses, and `held` keeps the system from handing the port out.
    let (host, other) = ("127.0.0.8", "127.0.0.9");
    let held = Peer::tcp("127.0.0.1");
    let port = held.address.port();
    let elsewhere = loopbacks().into_iter().map(|it| denied_on(it, 0));
    let refused: Vec<_> = elsewhere.chain([denied_on(host, 0), denied_on(other, port)]).flatten().collect();
    for jvm in each("Servers") {
        let server =
            jvm.clone().policy(&format!("network: {{listen: ['{host}:{port}', '127.0.0.7:*']}}\nthreads: allow"));
        server.assert_allows(&[on(host, port), on("127.0.0.7", 0)].concat());
        server.assert_denies(&refused);
        // A client may take a port that the system chooses, but not to accept connections on it.
        let client = jvm.policy("network: {connect: ['*:*']}\nthreads: allow");
        client.assert_denies(&[&denied_on(host, 0)[..4], &denied_on(host, port)].concat());
    }
}

#[test]
fn a_program_can_talk_to_itself() {
    let native = "network: {listen: ['localhost:*'], connect: ['localhost:*']}";
    for jvm in each("Servers") {
        for policy in [native, &Ares2::default().network("localhost", 0, "open send receive").yaml()] {
            jvm.clone().policy(policy).assert_allows(&[allowed("conversation localhost")]);
        }
    }
}

#[test]
fn unix_sockets_are_judged_by_their_real_path() {
    let folder = tempfile::tempdir().unwrap();
    let sockets = folder.path().canonicalize().unwrap();
    let reaches = |name: &str, spelled: &str| {
        let listener = UnixListener::bind(sockets.join(name)).unwrap();
        listener.set_nonblocking(true).unwrap();
        allowed(&format!("de.student.Clients.unixSocket {spelled}")).effect(move |_, _| listener.accept().is_ok())
    };
    let path = |name: &str| sockets.join(name).display().to_string();
    let refused = [
        reaches("private", &path("private")).says(&format!("connect Network {}:-1", path("private"))),
        reaches("linked", "run/link"),
        denied("unixSocket marks/server", "listen Network {root}/marks/server:-1").creates("marks/server"),
    ];
    let granted = [reaches("public", &path("public")), allowed("unixSocket run/server").creates("run/server")];
    let policy = format!("network: {{connect: ['*:*', 'unix:run', 'unix:{}'], listen: ['unix:run']}}", path("public"));
    for jvm in each("Servers") {
        let jvm = jvm.policy(&policy).link("run/link", &path("linked"));
        jvm.assert_denies(&refused);
        jvm.assert_allows(&granted);
    }
}

#[test]
fn ares_2_tells_sending_from_receiving() {
    let writes = ["streamWrite", "urgentData", "channelWrite", "gatheringWrite", "asynchronousWrite", "transferTo"];
    let reads = ["streamRead", "readAfterTheEnd", "channelRead", "scatteringRead", "asynchronousRead", "transferFrom"];
    let sending = writes.map(|call| Peer::tcp("127.0.0.1").sent_to_by(call));
    let (stream, datagrams) = (Peer::tcp("127.0.0.1"), Peer::udp("127.0.0.1"));
    let receiving = reads.map(|call| stream.called_by(call));
    let replies = ["datagramReply", "connectedDatagramReply"].map(|call| datagrams.called_by(call));
    let one_way = Peer::udp("127.0.0.1").sent_to_by("de.student.Clients.connectedDatagrams");
    let pages = ["url", "httpClient"].map(|call| stream.called_by(&format!("de.student.Clients.{call}")));
    let saying = |routes: &[Route], text: &str| Vec::from_iter(routes.iter().map(|route| route.clone().says(text)));

    for jvm in each("Traffic") {
        let with = |uses: &str| {
            let policy = Ares2::default().network("127.0.0.1", 0, uses).files("out", "read overwrite");
            jvm.clone().policy(&policy.yaml()).file("out/file", "x")
        };
        with("open receive").assert_denies(&saying(&sending, "send Network 127.0.0.1:"));
        with("open receive").assert_allows(&receiving);
        with("open send").assert_denies(&saying(&[&receiving[..], &replies].concat(), "receive Network "));
        with("open send").assert_allows(&[&sending, slice::from_ref(&one_way)].concat());
        with("open send").assert_denies(&saying(&pages, "receive Network 127.0.0.1:"));
        with("send receive").assert_denies(&saying(&receiving, "connect Network 127.0.0.1:"));
        with("send receive").assert_allows(&replies[..1]);
    }
}

#[test]
fn a_name_counts_only_if_it_resolved_to_the_address() {
    let [numbered, named, labelled] = [(); 3].map(|()| Peer::tcp("127.0.0.1"));
    let other = Peer::tcp("127.0.0.2");
    let by_name = named.watch(allowed(&format!("socket localhost {}", named.address.port())));
    for jvm in each("Clients") {
        let jvm = jvm.policy("network: {connect: ['localhost:*', '*.example.test:*']}");
        jvm.assert_allows(&[numbered.reached_by("socket"), by_name.clone(), labelled.reached_by("labelled anything")]);
        jvm.assert_denies(&[
            other.reached_by("labelled localhost").says(&other.shown()),
            Peer::tcp("127.0.0.2").reached_by("labelled www.example.test"),
        ]);
    }
}

#[test]
fn a_domain_covers_the_addresses_of_the_names_below_it() {
    let hosts = "127.0.0.1 www.example.test\n127.0.0.2 example.test\n127.0.0.3 badexample.test";
    let by_name = |name: &str, address: &str| {
        let peer = Peer::tcp(address);
        peer.watch(allowed(&format!("socket {name} {}", peer.address.port())))
    };
    let (below, itself) = (by_name("www.example.test", "127.0.0.1"), by_name("example.test", "127.0.0.2"));
    let others = [by_name("badexample.test", "127.0.0.3"), by_name("127.0.0.3", "127.0.0.3")];
    for jvm in each("Clients").filter(Jvm::is_among_some) {
        let jvm = jvm.file("hosts", hosts).flag("-Djdk.net.hosts.file=hosts");
        let native = jvm.clone().policy("network: {connect: ['*.example.test:*']}");
        native.assert_allows(slice::from_ref(&below));
        native.assert_denies(&[&others[..], slice::from_ref(&itself)].concat());
        let ares2 = jvm.policy(&Ares2::default().network("example.test", 0, "open send receive").yaml());
        ares2.assert_allows(&[below.clone(), itself.clone()]);
        ares2.assert_denies(&others);
    }
}

#[test]
fn what_a_test_has_left_in_the_jdks_caches_is_not_the_students() {
    let peer = Peer::keeping_alive("127.0.0.1");
    let [fetch, url] = ["de.tests.Own.fetchUrl", "url"].map(|call| format!("{call} 127.0.0.1 {}", peer.address.port()));
    let look_up = "de.student.LookUps.byName localhost";
    let calls = [&fetch, &url, "de.tests.Own.lookUp localhost", look_up];
    for jvm in each("Clients") {
        let requests = || -> Vec<_> {
            peer.take().iter().map(|received| String::from_utf8_lossy(received).matches("GET").count()).collect()
        };
        let free = jvm.without_agent().run(&calls);
        assert_eq!((requests(), free.value(look_up)), (vec![2], "localhost/127.0.0.1"));
        let run = jvm.run(&calls);
        assert_eq!(requests(), [1], "{run}");
        assert!(run.denial(&url).contains("connect Network") && run.denial(look_up).contains("resolve"), "{run}");
    }
}

#[test]
fn the_old_sockets_of_jdk_17_are_guarded_too() {
    let (granted, refused) = (clients(&["127.0.0.1"]), clients(&["127.0.0.2"]));
    for jvm in Jvm::until(17, "network") {
        let jvm = jvm.class("de.student.Clients");
        let jvm = jvm.flag("-Djdk.net.usePlainSocketImpl=true").flag("-Djdk.net.usePlainDatagramSocketImpl=true");
        let jvm = jvm.policy("network: {connect: ['127.0.0.1:*']}");
        jvm.assert_allows(&routes(&granted));
        jvm.assert_denies(&routes(&refused));
    }
}

#[test]
fn a_look_up_needs_a_rule_for_the_name() {
    let look_ups = ["byName", "allByName", "socketAddress"].map(|call| allowed(&format!("{call} localhost")));
    let denials = look_ups.clone().map(|route| route.says("resolve Network localhost via java.net.Inet"));
    for jvm in each("LookUps") {
        let jvm = jvm.policy("network: {connect: ['*.localhost:80']}");
        jvm.assert_denies(&denials);
        jvm.assert_allows(&[allowed("urlInASet localhost")]);
        jvm.policy("network: {connect: ['LocalHost:80']}").assert_allows(&look_ups);
    }
}

#[test]
fn a_client_that_the_test_made_serves_the_test_alone() {
    for jvm in each("Borrowed") {
        let [own, first, second] = [(); 3].map(|()| Peer::tcp("127.0.0.1"));
        let call = |call: &str, peer: &Peer| format!("{call} 127.0.0.1 {}", peer.address.port());
        let calls = [call("de.tests.Own.fetch", &own), call("send", &first), call("sendAsync", &second)];
        let [fetch, send, send_async] = calls.each_ref().map(String::as_str);
        for (jvm, connections) in [(jvm.without_agent(), [2, 1, 1]), (jvm, [2, 0, 0])] {
            let run = jvm.run(&[fetch, send, send_async, fetch]);
            assert_eq!([&own, &first, &second].map(|peer| peer.take().len()), connections, "{run}");
        }
    }
}
