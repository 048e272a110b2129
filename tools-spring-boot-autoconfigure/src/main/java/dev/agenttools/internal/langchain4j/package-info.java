/** The insides of the LangChain4j bridge. */
@NullMarked
package dev.agenttools.internal.langchain4j;

import org.jspecify.annotations.NullMarked;
