server.address: 127.0.0.1

spring:
  datasource:
    url: jdbc:postgresql://127.0.0.1:${postgresql.port}/postgres
    username: tools
    password: ${postgresql.password}
  sql.init.mode: always

agent.tools.mcp.expose: whoAmI, customerName, customer
