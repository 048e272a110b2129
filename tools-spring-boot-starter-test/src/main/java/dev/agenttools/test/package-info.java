/** Support for testing tools and the conversations that use them. */
@NullMarked
package dev.agenttools.test;

import org.jspecify.annotations.NullMarked;
