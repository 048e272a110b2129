/** Auto-configuration, the binding of settings, and the analysis of start-up failures. */
@NullMarked
package dev.agenttools.autoconfigure;

import org.jspecify.annotations.NullMarked;
