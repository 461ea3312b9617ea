//! Takes Ares 2's own enforcement out of a build, as the plugins do. Artemis's templates have it.

use std::path::Path;

/// Its Java agent has these opened, and supervised code would find ways round the guards in them.
const INTERNALS: [&str; 4] =
    ["jdk.internal.misc", "sun.nio.ch", "sun.net.www.protocol.http", "sun.net.www.protocol.https"];

/// The build has not run, so the agent's jar may not be there yet, and its name must tell.
pub fn leave_out(arguments: Vec<String>, class_path: &[impl AsRef<Path>]) -> Vec<String> {
    let is_agent = |argument: &String| {
        let jar = argument.strip_prefix("-javaagent:").and_then(|it| it.rsplit('/').next());
        jar.is_some_and(|it| it.starts_with("ares"))
    };
    let is_library = |jar: &Path| jar.to_string_lossy().replace('.', "/").contains("/de/tum/cit/ase/ares/");
    if !arguments.iter().any(is_agent) || !class_path.iter().any(|it| is_library(it.as_ref())) {
        return arguments;
    }
    let mut kept = Vec::new();
    for argument in arguments.into_iter().filter(|it| !is_agent(it)) {
        if !INTERNALS.iter().any(|it| argument.ends_with(&format!("java.base/{it}=ALL-UNNAMED"))) {
            kept.push(argument);
        } else if !argument.starts_with("--") {
            // The option before it.
            kept.pop();
        }
    }
    kept
}

#[test]
fn leaves_out_its_agent_and_no_other() {
    let line = "-javaagent:/t/ares-agent.jar -javaagent:/ares/mockito.jar --add-opens java.base/sun.nio.ch=ALL-UNNAMED \
                --add-exports=java.base/jdk.internal.misc=ALL-UNNAMED --add-opens java.base/java.io=ALL-UNNAMED";
    let kept = |jar| leave_out(line.split(' ').map(str::to_owned).collect(), &[jar]).join(" ");
    let expected = "-javaagent:/ares/mockito.jar --add-opens java.base/java.io=ALL-UNNAMED";
    assert_eq!(kept("/files-2.1/de.tum.cit.ase/ares/2.2.1/f/ares-2.2.1.jar"), expected);
    assert_eq!(kept("/other.jar"), line);
}
