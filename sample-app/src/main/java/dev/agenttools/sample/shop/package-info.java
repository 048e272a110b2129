/** The shop's tools, and the carrier that one of them calls. */
@NullMarked
package dev.agenttools.sample.shop;

import org.jspecify.annotations.NullMarked;
