#!/bin/sh
# Runs the Maven on PATH when it is 3.8.7 or newer. Otherwise it downloads, checks and runs the release that
# .mvn/wrapper/maven-wrapper.properties names.
set -eu

root=$(cd "$(dirname "$0")" && pwd)

property() {
    sed -n "s/^$1=//p" "$root/.mvn/wrapper/maven-wrapper.properties"
}

fail() {
    echo "mvnw: $1" >&2
    exit 1
}

if command -v mvn >/dev/null 2>&1 && mvn --batch-mode --version 2>/dev/null | awk '
    match($0, /Apache Maven [0-9]+\.[0-9]+\.[0-9]+/) {
        split(substr($0, RSTART + 13, RLENGTH - 13), v, ".")
        recent = v[1] * 1000000 + v[2] * 1000 + v[3] >= 3008007
    }
    END { exit !recent }'; then
    exec mvn "$@"
fi

url=$(property distributionUrl)
sum=$(property distributionSha256Sum)
home="${MAVEN_USER_HOME:-$HOME/.m2}/wrapper/dists/$sum"

if [ ! -x "$home/bin/mvn" ]; then
    mkdir -p "$(dirname "$home")"
    work=$(mktemp -d "$home.XXXXXX")
    trap 'rm -rf "$work"' EXIT
    echo "mvnw: downloading $url" >&2
    if command -v curl >/dev/null 2>&1; then
        curl --fail --silent --show-error --location --output "$work/maven.tar.gz" "$url"
    else
        wget --quiet --output-document "$work/maven.tar.gz" "$url"
    fi || fail "cannot download Maven. Install Maven 3.8.7 or newer and put it on PATH."
    actual=$( (sha256sum "$work/maven.tar.gz" || shasum -a 256 "$work/maven.tar.gz") 2>/dev/null | cut -d ' ' -f 1)
    [ "$actual" = "$sum" ] || fail "the download has the SHA-256 '$actual', not $sum."
    mkdir "$work/maven"
    tar -xzf "$work/maven.tar.gz" -C "$work/maven" --strip-components=1
    mv "$work/maven" "$home"
    rm -rf "$work"
fi

exec "$home/bin/mvn" "$@"
