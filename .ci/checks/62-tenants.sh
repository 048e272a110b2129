#!/usr/bin/env bash
# Builds the two applications in .ci/outside/tenants against the last commit, and tests them over HTTP on PostgreSQL:
# one with Spring MVC, Hibernate, Spring Security, two tenants and a REST back end, and one with WebFlux and R2DBC.
set -euo pipefail
cd "$(dirname "$0")/../.."

source .ci/checks/postgresql/start.sh
source .ci/checks/outside/maven.sh

(cd "$work/clone" && maven -Dquick -Dmaven.test.skip -pl tools-spring-boot-starter-test -am install)
cp -r "$work/clone/.ci/outside/tenants" "$work/tenants"
cd "$work/tenants"
if ! maven --fail-at-end test -Dpostgresql.port="$port" -Dpostgresql.password="$password" >"$work/build.log" 2>&1; then
    tail -n 300 "$work/build.log"
    exit 1
fi
grep --no-filename '^Tests run' ./*/target/surefire-reports/*.txt
