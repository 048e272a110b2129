/** The insides of the Spring AI bridge and the tool loop. */
@NullMarked
package dev.agenttools.internal.springai;

import org.jspecify.annotations.NullMarked;
