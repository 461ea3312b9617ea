# shellcheck shell=bash
# What the scripts share. They source it.

set -euo pipefail
unset CDPATH

repository=$(dirname "$(dirname "$(realpath "${BASH_SOURCE[0]}")")")
target_dir=$(realpath --canonicalize-missing "${CARGO_TARGET_DIR:-$repository/target}")
version=$(sed -n 's/^version = "\(.*\)"$/\1/p' "$repository/Cargo.toml")

say() {
    printf '%s: %s\n' "${0##*/}" "$*" >&2
}

die() {
    say "$@"
    exit 1
}

# Prints the comment at the top of the running script.
usage() {
    sed -n '2,/^$/s/^# \?//p' "$0"
}

misused() {
    say "$@"
    usage >&2
    exit 2
}

has() {
    command -v "$1" > /dev/null
}

# need PROGRAM ADVICE
need() {
    has "$1" || die "$1 is not on the PATH: $2"
}

# From the repository, so that its toolchain and configuration count and the caller's folder does not.
run_cargo() {
    (cd "$repository" && CARGO_TARGET_DIR=$target_dir cargo "$@")
}

# build_shim SOURCES REPOSITORY ARGUMENT...: runs Maven, and deploys every module into the folder REPOSITORY.
build_shim() {
    # Maven 3.8 writes a colour code even in batch mode.
    MAVEN_OPTS="-Djansi.noreset=true ${MAVEN_OPTS-}" mvn --batch-mode --quiet --file "$1/pom.xml" "${@:3}" \
        org.apache.maven.plugins:maven-deploy-plugin:3.1.4:deploy "-DaltDeploymentRepository=ares::file://${2//%/%25}"
}

# put MODE FILE DESTINATION. A JVM that has the old library mapped keeps it, and none ever finds half a file.
put() {
    install -D --mode "$1" -- "$2" "$3.new"
    mv --force --no-target-directory -- "$3.new" "$3"
}

# lay_out BUILD PREFIX: everything but the shim, with the binaries from the folder BUILD.
lay_out() {
    local policy
    put 755 "$1/libares.so" "$2/lib/libares.so"
    put 755 "$1/ares" "$2/bin/ares"
    put 644 "$repository/LICENSE" "$2/share/ares/LICENSE"
    for policy in "$repository"/policies/*; do
        put 644 "$policy" "$2/share/ares/policies/${policy##*/}"
    done
}

# lay_out_shim REPOSITORY PREFIX. The lists of versions are left out, since they hold the time and no build needs them.
lay_out_shim() {
    local file
    while read -rd '' file; do
        put 644 "$1/$file" "$2/share/ares/repository/$file"
    done < <(find "$1" -type f ! -name 'maven-metadata*' -printf '%P\0')
    for file in "$1/io/github/aresagent/ares-junit/$version/ares-junit-$version".{jar,pom}; do
        put 644 "$file" "$2/share/ares/${file##*/}"
    done
}
