package dev.agenttools.test;

import org.springframework.boot.autoconfigure.SpringBootApplication;

/** An application in the tests' package, which a slice must not start. */
@SpringBootApplication
class Application {}
