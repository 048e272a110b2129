# The conformance scenarios that do not apply. The check fails if any other fails, or if one of these passes.
server:
  # We publish tools alone: no resources, no prompts, and so no completions.
  - completion-complete
  - resources-read-text
  - resources-read-binary
  - resources-templates-read
  - resources-subscribe
  - resources-unsubscribe
  - prompts-get-simple
  - prompts-get-with-args
  - prompts-get-embedded-resource
  - prompts-get-with-image
  # A tool runs on every route, so it cannot talk to an MCP client: no log messages, sampling or forms of its own.
  - tools-call-with-logging
  - tools-call-sampling
  - tools-call-elicitation
  - elicitation-sep1034-defaults
  - elicitation-sep1330-enums
  # It needs a tool that closes its stream in mid-call, which a server may do and ours never does.
  - server-sse-polling
