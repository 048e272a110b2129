agent.tools.overrides.listInvoicse.timeout: 1s
