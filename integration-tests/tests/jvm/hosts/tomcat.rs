//! Tomcat as it is released, under the ready-made policy.

use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::time::Duration;
use std::{fs, thread};

use ares_integration_tests::{Jvm, agent, maven_jar, repository, succeed};

const APPS: [&str; 3] = ["shop", "blog", "copied"];

/// It does the same as the servlet, by itself.
const PAGE: &str = r#"<% String file = request.getQueryString();
try { out.print(file == null ? "read 202" : "created " + new java.io.File(file).createNewFile()); }
catch (SecurityException denied) { out.print(denied.getMessage()); } %>"#;

pub struct Tomcat {
    pub process: Child,
    pub policy: PathBuf,
    port: u16,
}

impl Drop for Tomcat {
    fn drop(&mut self) {
        drop((self.process.kill(), self.process.wait()));
    }
}

impl Tomcat {
    fn start(home: &Path, jvm: &Jvm) -> Self {
        let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
        let settings =
            fs::read_to_string(home.join("conf/server.xml")).unwrap().replace(r#"port="8005""#, r#"port="-1""#);
        let own = format!(r#"address="127.0.0.1" acceptCount="1000" port="{port}""#);
        fs::write(home.join("conf/server.xml"), settings.replace(r#"port="8080""#, &own)).unwrap();
        let policy = home.join("conf/ares.yaml");
        fs::copy(repository().join("policies/tomcat.yaml"), &policy).unwrap();
        let options = format!(
            "-agentpath:{}={},audit=logs/ares.jsonl -XX:TieredStopAtLevel=1 -Xmx256m -XX:+ExitOnOutOfMemoryError",
            agent().display(),
            policy.display()
        );
        let mut catalina = Command::new(home.join("bin/catalina.sh"));
        catalina.arg("run").current_dir(home).env("JAVA_HOME", &jvm.jdk.home).env("CATALINA_OPTS", options);
        let log = fs::File::create(home.join("logs/out")).unwrap();
        let tomcat =
            Self { process: catalina.stdout(log.try_clone().unwrap()).stderr(log).spawn().unwrap(), policy, port };
        let is_up = |_: &u32| {
            thread::sleep(Duration::from_millis(100));
            fs::read_to_string(home.join("logs/out")).unwrap().contains("Server startup in")
        };
        assert!((0..900).any(|round| is_up(&round)), "{}", fs::read_to_string(home.join("logs/out")).unwrap());
        tomcat
    }

    pub fn get(&self, path: &str) -> String {
        let (mut stream, mut answer) = (TcpStream::connect(("127.0.0.1", self.port)).unwrap(), String::new());
        write!(stream, "GET /{path} HTTP/1.0\r\n\r\n").unwrap();
        stream.read_to_string(&mut answer).unwrap();
        answer.split_once("\r\n\r\n").map_or(answer.as_str(), |(_, body)| body).trim().to_owned()
    }
}

fn deploy(home: &Path, classes: &Path) {
    fs::remove_dir_all(home.join("webapps")).unwrap();
    for app in APPS {
        let folder = home.join("webapps").join(app);
        ["WEB-INF", "META-INF"].iter().for_each(|it| fs::create_dir_all(folder.join(it)).unwrap());
        succeed(Command::new("cp").arg("-rL").arg(classes).arg(folder.join("WEB-INF/classes")));
        fs::write(folder.join("WEB-INF/classes/name.txt"), app).unwrap();
        ["page.jsp", "WEB-INF/view.jsp"].iter().for_each(|page| fs::write(folder.join(page), PAGE).unwrap());
    }
    fs::write(home.join("webapps/copied/META-INF/context.xml"), r#"<Context antiResourceLocking="true"/>"#).unwrap();
}

#[test]
fn each_application_keeps_to_its_sandbox_and_every_request_gets_its_answer() {
    let Some(jvm) = Jvm::some("hosts/tomcat").pop() else { return };
    let (project, archive) =
        (jvm.without_agent().run(&[]), maven_jar("org.apache.tomcat:tomcat:11.0.24:tar.gz").unwrap());
    let home = project.root.join("tomcat");
    fs::create_dir(&home).unwrap();
    succeed(Command::new("tar").arg("-xf").arg(archive).args(["--strip-components=1", "-C"]).arg(&home));
    deploy(&home, &project.root.join("app"));
    let tomcat = Tomcat::start(&home, &jvm);
    let log = || fs::read_to_string(home.join("logs/ares.jsonl")).unwrap();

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
    assert!(!home.join("marker").exists());
    super::operating::ends_the_hoarder_and_the_spinner(&tomcat);
    assert!(log().contains(r#""target":"memory 32 MB","offender":"io.shop.Shop.doGet""#), "{}", log());
}
