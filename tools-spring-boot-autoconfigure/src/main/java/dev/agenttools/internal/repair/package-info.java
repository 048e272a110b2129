/** Repairs input that has one reading, and words the problems of all other input. */
@NullMarked
package dev.agenttools.internal.repair;

import org.jspecify.annotations.NullMarked;
