server.address: 127.0.0.1

spring:
  r2dbc:
    url: r2dbc:postgresql://127.0.0.1:${postgresql.port}/postgres
    username: tools
    password: ${postgresql.password}
  sql.init.mode: always
