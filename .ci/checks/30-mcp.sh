#!/usr/bin/env bash
# Runs against MCP's own implementations: the official TypeScript client calls the sample, and the reference
# filesystem server is started over stdio, imported and called.
set -euo pipefail

source .ci/checks/sample/start.sh

npm install --prefix "$work" --silent --no-audit --no-fund --ignore-scripts \
    @modelcontextprotocol/sdk@1.32.3 @modelcontextprotocol/server-filesystem@2026.8.31

NODE_PATH=$work/node_modules SAMPLE_URL=$url node --test-reporter=spec .ci/checks/mcp/client.test.cjs

# The C locale makes ASCII the default charset of Java 17, under which text must still arrive whole.
LC_ALL=C FILESYSTEM_SERVER=$work/node_modules/@modelcontextprotocol/server-filesystem/dist/index.js \
    ./mvnw --batch-mode --no-transfer-progress -pl tools-spring-boot-autoconfigure surefire:test \
    -Dtest=FilesystemServerIT

# The build has the SDK with revision 2026-07-28. An application may keep the older one that Spring AI brings.
./mvnw --batch-mode --no-transfer-progress -pl tools-spring-boot-autoconfigure surefire:test \
    -Dmcp-core.version=2.1.0 -Dtest='Mcp*Tests'
