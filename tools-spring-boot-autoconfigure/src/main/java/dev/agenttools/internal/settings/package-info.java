/** Works out and checks each tool's effective settings. */
@NullMarked
package dev.agenttools.internal.settings;

import org.jspecify.annotations.NullMarked;
