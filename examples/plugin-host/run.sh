#!/bin/sh
# Builds the host and its plugin in FOLDER, and runs them under policies/plugin-host.yaml.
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

mkdir -p "$folder/plugins" "$folder/work"
cd "$folder"
cp "$repository/policies/plugin-host.yaml" .
"${bin}javac" -Xlint:all -Werror -d host "$example"/host/io/host/*.java
"${bin}javac" -Xlint:all -Werror -d plugin -cp host "$example"/plugin/io/plugin/*.java
"${bin}jar" --create --file plugins/nosy.jar -C plugin . -C "$example/plugin" META-INF

exec "${bin}java" "-agentpath:$agent=plugin-host.yaml" -cp host io.host.Host
