/** Gives tools to Spring AI's clients and models, and takes in the tools that were written for Spring AI. */
@NullMarked
package dev.agenttools.springai;

import org.jspecify.annotations.NullMarked;
