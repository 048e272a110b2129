/** The HTTP API behind the page. */
@NullMarked
package dev.agenttools.sample.web;

import org.jspecify.annotations.NullMarked;
