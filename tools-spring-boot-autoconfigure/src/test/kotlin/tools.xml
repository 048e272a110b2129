<?xml version="1.0" encoding="UTF-8"?>
<!-- What .ci/checks/35-kotlin.sh needs besides the library's own class path. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
    <modelVersion>4.0.0</modelVersion>

    <parent>
        <groupId>dev.agenttools</groupId>
        <artifactId>agent-tools</artifactId>
        <version>0.1.0</version>
        <relativePath>../../../../pom.xml</relativePath>
    </parent>

    <artifactId>kotlin-check-tools</artifactId>
    <packaging>pom</packaging>

    <dependencies>
        <dependency>
            <groupId>org.jetbrains.kotlin</groupId>
            <artifactId>kotlin-compiler-embeddable</artifactId>
        </dependency>
        <dependency>
            <groupId>tools.jackson.module</groupId>
            <artifactId>jackson-module-kotlin</artifactId>
        </dependency>
    </dependencies>
</project>
