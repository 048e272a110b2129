/** The mark of conversations that have had untrusted text, and the confirmations that follow from it. */
@NullMarked
package dev.agenttools.internal.untrusted;

import org.jspecify.annotations.NullMarked;
