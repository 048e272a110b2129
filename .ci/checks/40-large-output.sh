#!/usr/bin/env bash
# Sends 1 GB of each kind of result through redaction, the limit, an artifact and its tools with a 128 MB heap, and
# prints the times. It needs a JDK, and room for 1.2 GB and for 600,000 links in the temporary directory.
set -euo pipefail
cd "$(dirname "$0")/../.."

./mvnw --batch-mode --no-transfer-progress -pl tools-spring-boot-autoconfigure -Dquick test \
    -Dtest=LargeOutputTests,SmallHeapTests -Dlarge=true -DargLine='-Xmx128m -XX:+ExitOnOutOfMemoryError'
