#!/usr/bin/env bash
# Builds the sample ahead of time, and runs it on the JVM from the generated code.
set -euo pipefail

work=$(mktemp -d)
pid=
trap '[ -z "$pid" ] || { kill "$pid" 2>/dev/null && wait "$pid"; } || true; rm -rf "$work"' EXIT

git clone --quiet "file://$(pwd)" "$work/clone"
cd "$work/clone"
./mvnw --batch-mode --quiet -Dquick -DskipTests -Paot -pl sample-app -am package >"$work/log" 2>&1 || {
    tail -n 60 "$work/log"
    exit 1
}

java -Dspring.aot.enabled=true -jar sample-app/target/sample-app-0.1.0.jar --server.port=0 >"$work/log" 2>&1 &
pid=$!
for _ in $(seq 240); do
    port=$(sed -n 's/.*Tomcat started on port \([0-9]*\).*/\1/p' "$work/log")
    [ -z "$port" ] && kill -0 "$pid" 2>/dev/null || break
    sleep 0.5
done

# expect TEXT COMMAND...
expect() {
    local output
    output=$("${@:2}") || true
    if [[ $output != *"$1"* ]]; then
        tail -n 60 "$work/log"
        echo "Expected '$1' from: ${*:2}" >&2
        exit 1
    fi
}

expect 'AOT-processed' cat "$work/log"
expect '[REDACTED]' curl --silent --data '{}' "http://127.0.0.1:$port/api/tools/readLog"
expect 'invalid_arguments' curl --silent --data '{}' "http://127.0.0.1:$port/api/tools/refundOrder"
expect '"name":"refundOrder"' curl --silent "http://127.0.0.1:$port/actuator/tools"
echo "Passed: the sample runs with spring.aot.enabled=true"
