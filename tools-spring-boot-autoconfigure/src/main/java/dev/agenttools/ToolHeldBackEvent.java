package dev.agenttools;

import java.util.List;

/**
 * Published when a tool is held back, because it is missing from the snapshot that it is pinned to or differs from it.
 *
 * @param toolName the tool
 * @param toolset its toolset, which for an imported tool is its server; or empty
 * @param differences one line for each. They quote <b>unreviewed text</b>, so escape them in a page.
 */
public record ToolHeldBackEvent(String toolName, String toolset, List<String> differences) {}
