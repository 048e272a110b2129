#!/usr/bin/env bash
# Runs MCP's conformance suite against our server on both revisions, and against two instances behind a proxy.
set -euo pipefail
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

if ! node -e 'process.exit(parseInt(process.versions.node) >= 22 ? 0 : 1)' 2>/dev/null; then
    if ! command -v micromamba >/dev/null; then
        echo "The suite needs Node 22 or later. Install that, or micromamba to get it from conda-forge." >&2
        exit 1
    fi
    micromamba create --quiet --yes --prefix "$work/node" --channel conda-forge nodejs=22
    export PATH=$work/node/bin:$PATH
fi
npm install --prefix "$work" --silent --no-audit --no-fund --ignore-scripts \
    @modelcontextprotocol/conformance@0.2.0-alpha.12

CONFORMANCE=$work/node_modules/.bin/conformance \
    ./mvnw --batch-mode --no-transfer-progress -pl tools-spring-boot-autoconfigure surefire:test -Dtest=ConformanceIT
