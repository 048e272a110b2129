/** Gives tools to LangChain4j's AI services. */
@NullMarked
package dev.agenttools.langchain4j;

import org.jspecify.annotations.NullMarked;
