#!/bin/sh
# Builds the host and its plugins in FOLDER, and runs them under policy.yaml.
# Usage: [ARES_AGENT=/path/to/libares.so] [JAVA_HOME=...] run.sh [FOLDER]
set -eu

example=$(cd "$(dirname "$0")" && pwd)
repository=$example/../..
folder=${1:-$example/build}
bin=${JAVA_HOME:+$JAVA_HOME/bin/}

if [ -z "${ARES_AGENT:-}" ]; then
    cargo build --release --manifest-path "$repository/Cargo.toml" --target-dir "$repository/target"
fi
agent=$(realpath "${ARES_AGENT:-$repository/target/release/libares.so}")

mkdir -p "$folder/host" "$folder/plugins"
cd "$folder"
cp "$example/policy.yaml" "$example/pom.xml" .
mvn --batch-mode --quiet org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies \
    -DoutputDirectory=lib >&2

compile() {
    "${bin}javac" -Xlint:all,-processing -Werror --release 17 -cp 'host:lib/*' "$@"
}

# ares-host is built from this checkout. A real host has it as a dependency.
compile -proc:none -d host "$example"/host/io/host/*.java \
    "$repository"/java-shim/host/src/main/java/io/github/aresagent/host/*.java
for plugin in prices reports; do
    compile -processor org.pf4j.processor.ExtensionAnnotationProcessor -d "classes/$plugin" \
        "$example/plugins/$plugin/io/$plugin"/*.java
    "${bin}jar" --create --file "plugins/$plugin.jar" -C "classes/$plugin" . \
        -C "$example/plugins/$plugin" plugin.properties
done

exec "${bin}java" "-agentpath:$agent=policy.yaml" -cp 'host:lib/*' io.host.Main "$example"/scripts/*.groovy
