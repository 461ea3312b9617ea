//! Asks a Maven build, for its effective POM and its list of dependencies.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use ares_policy::command_line::split_quoted;
use roxmltree::{Document, Node};

use super::{Exercise, Javac, Selection, SourceSet, ask, build_tool};

const EFFECTIVE_POM: &str = "org.apache.maven.plugins:maven-help-plugin:3.5.1:effective-pom";
const LIST: &str = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:list";
const SUREFIRES_INCLUDES: [&str; 4] = ["**/Test*", "**/*Test", "**/*Tests", "**/*TestCase"];

struct Dependency {
    /// `group:artifact:type[:classifier]`, which is also the property that `dependency:properties` sets.
    name: String,
    scope: String,
    file: PathBuf,
}

pub fn describe(root: &Path, scratch: &Path) -> Result<Exercise> {
    let pom = scratch.join("effective-pom.xml");
    let mut mvn = build_tool(root, "mvn", "mvnw");
    let dependencies = list(mvn.args([EFFECTIVE_POM, &format!("-Doutput={}", pom.display())]), scratch)?;
    let text = String::from_utf8_lossy(&fs::read(pom)?).into_owned();
    let document = Document::parse(&text).context("cannot read Maven's effective POM")?;
    interpret(document.root_element(), root, &dependencies, |jars| fetch(root, jars, scratch))
}

/// These jars, and all that they need.
pub fn fetch(root: &Path, jars: &[String], scratch: &Path) -> Result<Vec<PathBuf>> {
    let dependency = |jar: &String| {
        let parts = ["groupId", "artifactId", "version"].into_iter().zip(jar.split(':'));
        format!(
            "<dependency>{}</dependency>",
            parts.map(|(tag, it)| format!("<{tag}>{it}</{tag}>")).collect::<String>()
        )
    };
    let dependencies: String = jars.iter().map(dependency).collect();
    let pom = scratch.join("pom.xml");
    let head =
        "<modelVersion>4.0.0</modelVersion><groupId>ares</groupId><artifactId>jars</artifactId><version>0</version>";
    fs::write(&pom, format!("<project>{head}<dependencies>{dependencies}</dependencies></project>"))?;
    Ok(list(build_tool(root, "mvn", "mvnw").arg("--file").arg(pom), scratch)?.into_iter().map(|it| it.file).collect())
}

fn list(mvn: &mut Command, scratch: &Path) -> Result<Vec<Dependency>> {
    let file = scratch.join("dependencies.txt");
    mvn.args(["--batch-mode", "--quiet", "--non-recursive", LIST, "-DoutputAbsoluteArtifactFilename"]);
    ask(mvn.args(["-DoutputEncoding=UTF-8", &format!("-DoutputFile={}", file.display())]))?;
    Ok(fs::read_to_string(file)?.lines().filter_map(dependency).collect())
}

/// Reads `group:artifact:type[:classifier]:version:scope:/path[ (optional)][ -- module NAME]`.
fn dependency(line: &str) -> Option<Dependency> {
    let (coordinates, path) = line.trim().split_once(":/")?;
    let path = path.split(" -- module ").next()?.trim_end_matches(" (optional)");
    let [scope, _, name] = coordinates.rsplitn(3, ':').collect::<Vec<_>>()[..] else { return None };
    Some(Dependency { name: name.to_owned(), scope: scope.to_owned(), file: format!("/{path}").into() })
}

/// The elements at a path such as `build/resources/*/directory`.
fn all<'a>(node: Node<'a, 'a>, path: &str) -> Vec<Node<'a, 'a>> {
    path.split('/').fold(vec![node], |nodes, name| {
        let children = nodes.iter().flat_map(Node::children).filter(Node::is_element);
        children.filter(|it| name == "*" || it.tag_name().name() == name).collect()
    })
}

fn texts<'a, T: From<&'a str>>(node: Node<'a, 'a>, path: &str) -> Vec<T> {
    all(node, path).iter().filter_map(Node::text).map(str::trim).filter(|it| !it.is_empty()).map(T::from).collect()
}

fn pairs<'a>(node: Node<'a, 'a>, path: &str) -> BTreeMap<String, String> {
    let pair = |it: &Node<'_, '_>| (it.tag_name().name().to_owned(), it.text().unwrap_or_default().trim().to_owned());
    all(node, path).iter().map(pair).collect()
}

/// The parameters of one execution of a plugin.
struct Goal<'a> {
    execution: Node<'a, 'a>,
    properties: &'a BTreeMap<String, String>,
}

impl<'a> Goal<'a> {
    fn find(project: Node<'a, 'a>, plugin: &str, id: &str, properties: &'a BTreeMap<String, String>) -> Result<Self> {
        let plugins = all(project, "build/plugins/plugin").into_iter();
        let mut executions =
            plugins.filter(|it| texts::<&str>(*it, "artifactId") == [plugin]).flat_map(|it| all(it, "executions/*"));
        let execution = executions.find(|it| texts::<&str>(*it, "id") == [id]);
        Ok(Self { execution: execution.with_context(|| format!("the build does not run {plugin}"))?, properties })
    }

    fn list(&self, path: &str) -> Vec<String> {
        texts(self.execution, &format!("configuration/{path}"))
    }

    /// The parameter, or else the property that stands for it.
    fn get(&self, name: &str, property: &str) -> Option<String> {
        self.list(name).pop().or_else(|| self.properties.get(property).cloned()).filter(|it| !it.is_empty())
    }
}

fn interpret(
    project: Node<'_, '_>,
    root: &Path,
    dependencies: &[Dependency],
    fetch: impl Fn(&[String]) -> Result<Vec<PathBuf>>,
) -> Result<Exercise> {
    ensure!(all(project, "modules/*").is_empty(), "the exercise has modules. Name the folder of the one to grade.");
    let properties = pairs(project, "properties/*");
    let jars = |scopes: &[&str]| -> Vec<PathBuf> {
        dependencies.iter().filter(|it| scopes.contains(&it.scope.as_str())).map(|it| it.file.clone()).collect()
    };
    let class_path = jars(&["compile", "provided", "system", "runtime", "test"]);
    let set = |id, [sources, resources, output]: [&str; 3], class_path| -> Result<SourceSet> {
        let goal = Goal::find(project, "maven-compiler-plugin", id, &properties)?;
        let folders = |path| texts::<PathBuf>(project, &format!("build/{path}"));
        let output = folders(output).pop().context("the build has no folder for its classes")?;
        Ok(SourceSet::new(
            folders(sources),
            folders(resources),
            output,
            javac(&goal, class_path, dependencies, &fetch)?,
        ))
    };
    let main = ["sourceDirectory", "resources/*/directory", "outputDirectory"];
    let test = ["testSourceDirectory", "testResources/*/directory", "testOutputDirectory"];
    let surefire = Goal::find(project, "maven-surefire-plugin", "default-test", &properties)?;
    Ok(Exercise {
        main: set("default-compile", main, jars(&["compile", "provided", "system"]))?,
        test: set("default-testCompile", test, class_path.clone())?,
        class_path,
        jvm_arguments: jvm_arguments(&surefire, root, dependencies),
        environment: pairs(surefire.execution, "configuration/environmentVariables/*"),
        selection: selection(&surefire),
        properties: properties.clone(),
        ..Exercise::default()
    })
}

fn javac(
    goal: &Goal<'_>,
    class_path: Vec<PathBuf>,
    dependencies: &[Dependency],
    fetch: impl Fn(&[String]) -> Result<Vec<PathBuf>>,
) -> Result<Javac> {
    let get = |name: &str| goal.get(name, &format!("maven.compiler.{name}"));
    let versions: &[_] = if get("release").is_some() { &["release"] } else { &["source", "target"] };
    let version = |name: &&str| Some([format!("--{name}"), get(name)?]);
    let mut options: Vec<String> = versions.iter().filter_map(version).flatten().collect();
    let flags = [("parameters", "-parameters"), ("enablePreview", "--enable-preview"), ("failOnWarning", "-Werror")];
    options.extend(flags.iter().filter(|(name, _)| get(name).is_some_and(|it| it == "true")).map(|it| it.1.to_owned()));
    options.extend(get("proc").filter(|it| it == "none").map(|_| "-proc:none".to_owned()));
    options.extend(goal.list("compilerArgs/*").into_iter().chain(goal.list("compilerArgument")));
    options.retain(|it| !it.starts_with("-J"));

    // A processor with no version has that of the dependency.
    let coordinates =
        |path: Node<'_, '_>| ["groupId", "artifactId", "version"].map(|it| texts::<String>(path, it)).concat();
    let named = all(goal.execution, "configuration/annotationProcessorPaths/*").into_iter().map(coordinates);
    let (versioned, managed): (Vec<_>, Vec<_>) = named.partition(|it| it.len() == 3);
    let processors = if versioned.is_empty() {
        class_path.clone()
    } else {
        let is_named =
            |it: &&Dependency| managed.iter().any(|name| it.name.starts_with(&format!("{}:", name.join(":"))));
        let fetched = fetch(&versioned.iter().map(|it| it.join(":")).collect::<Vec<_>>())?;
        fetched.into_iter().chain(dependencies.iter().filter(is_named).map(|it| it.file.clone())).collect()
    };
    Ok(Javac { class_path, processors, options, encoding: goal.get("encoding", "project.build.sourceEncoding") })
}

fn jvm_arguments(surefire: &Goal<'_>, root: &Path, dependencies: &[Dependency]) -> Vec<String> {
    let assertions = if surefire.get("enableAssertions", "enableAssertions").is_some_and(|it| it == "false") {
        "-da"
    } else {
        "-ea"
    };
    let mut arguments = vec![assertions.to_owned(), format!("-Dbasedir={}", root.display())];

    // These have their values only once the build runs. JaCoCo's `argLine` has none here.
    let mut line = surefire.get("argLine", "argLine").unwrap_or_default();
    let jars = dependencies.iter().map(|it| (it.name.as_str(), it.file.display().to_string()));
    let properties = surefire.properties.iter().map(|(name, value)| (name.as_str(), value.clone()));
    for (name, value) in properties.chain(jars).chain([("argLine", String::new())]) {
        line = line.replace(&format!("@{{{name}}}"), &value).replace(&format!("${{{name}}}"), &value);
    }
    arguments.extend(split_quoted(&line.replace(['\n', '\r', '\t'], " ")));

    let variables = pairs(surefire.execution, "configuration/systemPropertyVariables/*");
    arguments.extend(variables.iter().map(|(name, value)| format!("-D{name}={value}")));
    let parameters = surefire.list("properties/configurationParameters").concat();
    let parameters = parameters.lines().filter_map(|it| it.split_once('='));
    arguments.extend(parameters.map(|(name, value)| format!("-D{}={}", name.trim(), value.trim())));
    arguments
}

fn selection(surefire: &Goal<'_>) -> Selection {
    let split = |texts: Vec<String>| -> Vec<String> {
        texts.iter().flat_map(|it| it.split(',')).map(|it| it.trim().to_owned()).collect()
    };
    let patterns = |path, usual: &[&str]| match split(surefire.list(path)) {
        none if none.is_empty() => usual.iter().map(|it| it.to_string()).collect(),
        given => given,
    };
    let tags = |name| split(surefire.get(name, name).into_iter().collect());
    Selection {
        includes: patterns("includes/*", &SUREFIRES_INCLUDES),
        excludes: patterns("excludes/*", &["**/*$*"]),
        tags: tags("groups"),
        excluded_tags: tags("excludedGroups"),
    }
}

#[test]
fn takes_what_the_compiler_and_surefire_are_told() {
    let plugin = |name, executions: &[(&str, &str)]| {
        let execution = |(id, it): &(&str, &str)| {
            format!("<execution><id>{id}</id><configuration>{it}</configuration></execution>")
        };
        let executions: String = executions.iter().map(execution).collect();
        format!("<plugin><artifactId>maven-{name}-plugin</artifactId><executions>{executions}</executions></plugin>")
    };
    let processor = "<annotationProcessorPaths><path><groupId>g</groupId><artifactId>p</artifactId>\
                     <version>2</version></path></annotationProcessorPaths>";
    let compiler =
        plugin("compiler", &[("default-compile", processor), ("default-testCompile", "<parameters>true</parameters>")]);
    let surefire = "<argLine>@{argLine} \"-javaagent:${g:mock:jar}\"\n-Xmx1g</argLine>\
                    <excludedGroups>slow, gui</excludedGroups>\
                    <systemPropertyVariables><a>b c</a></systemPropertyVariables>";
    let pom = format!(
        "<project><properties><maven.compiler.release>17</maven.compiler.release></properties><build><outputDirectory>o\
         </outputDirectory><testOutputDirectory>t</testOutputDirectory><plugins>{compiler}{}</plugins></build></project>",
        plugin("surefire", &[("default-test", surefire)])
    );
    let lines =
        ["The following:", "  g:lib:jar:1:compile:/r/lib.jar (optional)", "  g:mock:jar:1:test:/r/a b.jar -- module m"];
    let dependencies: Vec<_> = lines.into_iter().filter_map(dependency).collect();
    let fetch = |jars: &[String]| Ok(jars.iter().map(PathBuf::from).collect());
    let it = interpret(Document::parse(&pom).unwrap().root_element(), Path::new("/e"), &dependencies, fetch).unwrap();

    assert_eq!(it.main.javac.class_path, [Path::new("/r/lib.jar")]);
    assert_eq!(it.main.javac.processors, [Path::new("g:p:2")]);
    assert_eq!(it.test.javac.options, ["--release", "17", "-parameters"]);
    assert_eq!(it.jvm_arguments, ["-ea", "-Dbasedir=/e", "-javaagent:/r/a b.jar", "-Xmx1g", "-Da=b c"]);
    assert_eq!(it.selection.excluded_tags, ["slow", "gui"]);
}
