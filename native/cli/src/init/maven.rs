//! Adds the plugin to a `pom.xml`, and leaves every other byte as it is.

use anyhow::{Result, ensure};
use roxmltree::{Document, Node, ParsingOptions};

use super::{VERSION, insert};

const PLUGIN: &str = "ares-maven-plugin";
/// This goal fails the build if the line `<extensions>` gets lost.
const GUARD: &str = "<executions><execution><goals><goal>guard</goal></goals></execution></executions>";

pub fn with_plugin(pom: &str) -> Result<Option<String>> {
    let document = Document::parse_with_options(pom, ParsingOptions { allow_dtd: true, ..Default::default() })?;
    let project = document.root_element();
    ensure!(project.tag_name().name() == "project", "its outermost element is not <project>");
    let build = child(project, "build");
    let plugins = build.and_then(|build| child(build, "plugins"));
    let mut declared = plugins.iter().flat_map(Node::children);
    if let Some(plugin) = declared.find(|plugin| text(*plugin, "artifactId") == Some(PLUGIN)) {
        let is_on = text(plugin, "extensions") == Some("true");
        ensure!(is_on, "it has {PLUGIN} without <extensions>true</extensions>, so nothing is guarded; add that line");
        return Ok(None);
    }

    let step = project.first_element_child().map(|it| indentation(pom, it)).filter(|it| !it.is_empty()).unwrap_or("  ");
    let wrap = |name: &str, lines: Vec<String>| -> Vec<String> {
        let inner = lines.into_iter().map(|line| format!("{step}{line}"));
        [format!("<{name}>")].into_iter().chain(inner).chain([format!("</{name}>")]).collect()
    };
    let fields =
        [("groupId", "io.github.aresagent"), ("artifactId", PLUGIN), ("version", VERSION), ("extensions", "true")];
    let fields = fields.map(|(name, value)| format!("<{name}>{value}</{name}>"));
    let plugin = wrap("plugin", fields.into_iter().chain([GUARD.to_owned()]).collect());
    let (parent, lines) = match (build, plugins) {
        (_, Some(plugins)) => (plugins, plugin),
        (Some(build), None) => (build, wrap("plugins", plugin)),
        (None, None) => (project, wrap("build", wrap("plugins", plugin))),
    };
    let indent = indentation(pom, parent);
    let block: String = lines.iter().map(|line| format!("\n{indent}{step}{line}")).collect();

    let (start, end) = (parent.range().start, parent.range().end);
    Ok(Some(match pom[start..end].rfind("</") {
        Some(closing) => insert(pom, pom[..start + closing].trim_end().len(), &block),
        None => {
            let opened = format!("{}>{}", &pom[..end - "/>".len()], &pom[end..]);
            insert(&opened, end - 1, &format!("{block}\n{indent}</{}>", parent.tag_name().name()))
        }
    }))
}

fn child<'a, 'i>(parent: Node<'a, 'i>, name: &str) -> Option<Node<'a, 'i>> {
    parent.children().find(|child| child.tag_name().name() == name)
}

fn text<'a>(parent: Node<'a, '_>, name: &str) -> Option<&'a str> {
    Some(child(parent, name)?.text()?.trim())
}

fn indentation<'a>(pom: &'a str, node: Node) -> &'a str {
    let line = pom[..node.range().start].rsplit('\n').next().unwrap_or_default();
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}
