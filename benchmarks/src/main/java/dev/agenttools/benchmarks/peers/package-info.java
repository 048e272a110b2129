/** The comparison with Spring AI and LangChain4j. */
@NullMarked
package dev.agenttools.benchmarks.peers;

import org.jspecify.annotations.NullMarked;
