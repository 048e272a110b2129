/** What owners have spent, and which conversations have had untrusted text. */
@NullMarked
package dev.agenttools.internal.ledger;

import org.jspecify.annotations.NullMarked;
