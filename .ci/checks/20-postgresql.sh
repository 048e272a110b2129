#!/usr/bin/env bash
# Runs the shared store's tests on a PostgreSQL of its own, in a 128 MB heap: the contracts, two instances, outages, a
# 256 MB artifact, two JVMs through a SIGKILL and a restart of the database, PgBouncer, and the throughput. It installs
# Debian's servers if there are none. Arguments go to Maven: -Dload.seconds=20 makes each phase under load that long.
set -euo pipefail
cd "$(dirname "$0")/../.."

source .ci/checks/postgresql/start.sh
source .ci/checks/postgresql/pgbouncer.sh

./mvnw --batch-mode --no-transfer-progress -pl tools-spring-boot-autoconfigure -Dquick test \
    -Dtest='dev.agenttools.internal.jdbc.*Tests' -DargLine='-Xmx128m -XX:+ExitOnOutOfMemoryError' \
    -Dpostgresql.port="$port" -Dpostgresql.password="$password" -Dpostgresql.control="$work/control" \
    -Dpgbouncer.port="$pgbouncer_port" "$@"
