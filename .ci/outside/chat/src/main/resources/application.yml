server.address: 127.0.0.1
spring.sql.init.mode: always

agent.tools:
  store: jdbc
  jdbc.initialize-schema: always
  encryption-key: ${CHAT_KEY}
  overrides.refund.approvals.approver-permissions: ROLE_APPROVER
