/** The support conversation, and the model that holds it. */
@NullMarked
package dev.agenttools.sample.desk;

import org.jspecify.annotations.NullMarked;
