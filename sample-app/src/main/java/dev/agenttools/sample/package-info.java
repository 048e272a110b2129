/** A shop's support desk, as an example of an application with tools. */
@NullMarked
package dev.agenttools.sample;

import org.jspecify.annotations.NullMarked;
