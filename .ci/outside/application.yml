agent.tools:
  artifacts: { enabled: true, directory: target/artifacts }
  overrides:
    hang: { timeout: 0.2 }
server: { address: 127.0.0.1, port: 0 }
management.endpoints.web.exposure.include: tools
