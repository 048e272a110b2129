#!/usr/bin/env bash
# Compiles Kotlin tool beans and calls them, which the Maven build cannot do without a Kotlin compiler.
set -euo pipefail
module=$PWD/tools-spring-boot-autoconfigure
work=$module/target/kotlin
rm -rf "$work"
mkdir -p "$work"

./mvnw -q -B -Dquick -pl tools-spring-boot-autoconfigure compile dependency:build-classpath \
    -Dmdep.outputFile="$work/library"
./mvnw -q -B -f "$module/src/test/kotlin/tools.xml" dependency:build-classpath -Dmdep.outputFile="$work/tools"
classpath=$module/target/classes:$(cat "$work/library")

java -XX:TieredStopAtLevel=1 -cp "$(cat "$work/tools")" org.jetbrains.kotlin.cli.jvm.K2JVMCompiler \
    -no-stdlib -no-reflect -jvm-target 17 -java-parameters -Werror -cp "$classpath:$(cat "$work/tools")" \
    -d "$work/classes" "$module/src/test/kotlin"
java -XX:TieredStopAtLevel=1 -cp "$work/classes:$classpath:$(cat "$work/tools")" dev.agenttools.internal.binding.KotlinBeansKt
