//! Tomcat as it is released, with three copies of the application in `fixtures/hosts/tomcat`.

use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::time::Duration;
use std::{fs, thread};

use tempfile::TempDir;

use crate::{Jdk, agent, copy_tree, lay_out, maven_jar, repository, succeed};

/// It does the same as the servlet, by itself.
const PAGE: &str = r#"<% String file = request.getQueryString();
try { out.print(file == null ? "read 202" : "created " + new java.io.File(file).createNewFile()); }
catch (SecurityException denied) { out.print(denied.getMessage()); } %>"#;

/// One that is up. It is killed on drop.
pub struct Tomcat {
    /// The JVM.
    pub process: Child,
    /// Its folder. The ready-made policy is `conf/ares.yaml` there, and the audit log `logs/ares.jsonl`.
    pub home: PathBuf,
    /// On loopback.
    pub port: u16,
    _folder: TempDir,
}

impl Drop for Tomcat {
    fn drop(&mut self) {
        drop((self.process.kill(), self.process.wait()));
    }
}

impl Tomcat {
    /// Tomcat runs the last from a copy.
    pub const APPS: [&str; 3] = ["shop", "blog", "copied"];

    /// `None`, said loudly, if it cannot be had.
    pub fn start(jdk: &Jdk, has_agent: bool, flags: &str) -> Option<Self> {
        let folder = TempDir::new().expect("there is a temporary folder");
        let root = folder.path().canonicalize().expect("it exists");
        let (home, archive) = (root.join("tomcat"), maven_jar("org.apache.tomcat:tomcat:11.0.24:tar.gz")?);
        lay_out("hosts/tomcat", &root)?;
        let port = TcpListener::bind("127.0.0.1:0").and_then(|it| it.local_addr()).expect("a port is free").port();
        install(&home, &archive, &root.join("app"), port).expect("the folder is writable");
        let agent = has_agent.then(|| format!("-agentpath:{}=conf/ares.yaml,audit=logs/ares.jsonl", agent().display()));
        let mut catalina = Command::new(home.join("bin/catalina.sh"));
        catalina.arg("run").current_dir(&home).env("JAVA_HOME", &jdk.home);
        catalina.env("CATALINA_OPTS", format!("{} {flags}", agent.unwrap_or_default()));
        let log = || fs::File::options().create(true).append(true).open(home.join("logs/out")).expect("it is writable");
        let process = catalina.stdout(log()).stderr(log()).spawn().expect("it has that script");
        let tomcat = Self { process, home, port, _folder: folder };
        let is_up = |_| {
            thread::sleep(Duration::from_millis(100));
            tomcat.read("logs/out").contains("Server startup in")
        };
        assert!((0..900).any(is_up), "{}", tomcat.read("logs/out"));
        Some(tomcat)
    }

    /// The text of one of its files.
    pub fn read(&self, file: &str) -> String {
        fs::read_to_string(self.home.join(file)).expect("it has that file")
    }

    /// The body of its answer.
    pub fn get(&self, path: &str) -> String {
        let (mut stream, mut answer) = (TcpStream::connect(("127.0.0.1", self.port)).expect("it is up"), String::new());
        let request = format!("GET /{path} HTTP/1.0\r\n\r\n");
        stream.write_all(request.as_bytes()).and_then(|()| stream.read_to_string(&mut answer)).expect("it answers");
        answer.split_once("\r\n\r\n").map_or(answer.as_str(), |(_, body)| body).trim().to_owned()
    }
}

fn install(home: &Path, archive: &Path, classes: &Path, port: u16) -> std::io::Result<()> {
    fs::create_dir(home)?;
    succeed(
        Command::new("tar").arg("-xf").arg(archive).args(["--strip-components=1", "--exclude=webapps", "-C"]).arg(home),
    );
    let settings = fs::read_to_string(home.join("conf/server.xml"))?.replace(r#"port="8005""#, r#"port="-1""#);
    let own = format!(r#"address="127.0.0.1" acceptCount="1000" port="{port}""#);
    fs::write(home.join("conf/server.xml"), settings.replace(r#"port="8080""#, &own))?;
    fs::copy(repository().join("policies/tomcat.yaml"), home.join("conf/ares.yaml"))?;
    for app in Tomcat::APPS {
        let folder = home.join("webapps").join(app);
        copy_tree(classes, &folder.join("WEB-INF/classes"))?;
        fs::write(folder.join("WEB-INF/classes/name.txt"), app)?;
        ["page.jsp", "WEB-INF/view.jsp"].iter().try_for_each(|page| fs::write(folder.join(page), PAGE))?;
    }
    fs::create_dir(home.join("webapps/copied/META-INF"))?;
    fs::write(home.join("webapps/copied/META-INF/context.xml"), r#"<Context antiResourceLocking="true"/>"#)
}
