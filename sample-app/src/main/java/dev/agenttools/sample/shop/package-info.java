/** The shop's entities and tools, and the carrier that one of the tools calls. */
@NullMarked
package dev.agenttools.sample.shop;

import org.jspecify.annotations.NullMarked;
