#!/usr/bin/env bash
# Uses the sample's page in headless Chromium. CHROMIUM names another browser binary than the one on the PATH, and
# SCREENSHOTS a directory in which to keep pictures of the page.
set -euo pipefail

if [ -z "${CHROMIUM:-}" ] && ! command -v chromium >/dev/null; then
    sudo=$([ "$(id -u)" = 0 ] || echo sudo)
    $sudo apt-get update -qq
    $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq chromium >/dev/null
fi

source .ci/checks/sample/start.sh

npm install --prefix "$work" --silent --no-audit --no-fund --ignore-scripts playwright-core@1.64.1
NODE_PATH=$work/node_modules SAMPLE_URL=$url CHROMIUM=${CHROMIUM:-$(command -v chromium)} \
    node --test-reporter=spec .ci/checks/sample/page.test.cjs
