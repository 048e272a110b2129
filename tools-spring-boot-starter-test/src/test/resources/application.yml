spring.main.banner-mode: "off"
logging.level.root: warn
agent.tools:
  store: jdbc
  overrides:
    orderStatus: { permissions: orders }
    sendInvoice: { timeout: 2s }
    "[close_account]": { timeout: 2s }
  toolsets:
    billing-tools: { timeout: 3s }
