/** The annotation processor. It knows the library's annotations only by name, so it has no dependencies. */
@NullMarked
package dev.agenttools.processor;

import org.jspecify.annotations.NullMarked;
