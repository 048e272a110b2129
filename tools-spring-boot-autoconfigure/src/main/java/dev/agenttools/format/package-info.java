/** The JSON in which model providers take tools, ask for calls and take results. */
@NullMarked
package dev.agenttools.format;

import org.jspecify.annotations.NullMarked;
