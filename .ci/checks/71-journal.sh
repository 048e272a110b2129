#!/usr/bin/env bash
# The short form of the crash test: 3,000 atomic writes on two JVMs, through six SIGKILLs and a crash of PostgreSQL.
# The journal's benchmark then runs just long enough to check its answers.
set -euo pipefail
cd "$(dirname "$0")/../.."

benchmarks/run crash 3000 6 1
SKIP_BUILD=1 benchmarks/run journal 1 1000
