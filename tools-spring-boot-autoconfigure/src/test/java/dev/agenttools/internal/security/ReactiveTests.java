package dev.agenttools.internal.security;

import static dev.agenttools.support.Fixtures.NOBODY;
import static dev.agenttools.support.Fixtures.content;
import static dev.agenttools.support.Fixtures.failure;
import static dev.agenttools.support.Fixtures.tools;
import static dev.agenttools.support.Fixtures.user;
import static org.assertj.core.api.Assertions.assertThat;

import dev.agenttools.AgentTool;
import dev.agenttools.ToolCall;
import dev.agenttools.ToolErrorCode;
import dev.agenttools.ToolException;
import dev.agenttools.ToolExecutionContext;
import dev.agenttools.ToolRegistry;
import dev.agenttools.ToolResult;
import dev.agenttools.autoconfigure.AgentToolsAutoConfiguration;
import dev.agenttools.springai.Clients;
import dev.agenttools.springai.Script;
import dev.agenttools.springai.SpringAiTools;
import dev.agenttools.support.Fixtures;
import io.r2dbc.spi.ConnectionFactories;
import io.r2dbc.spi.ConnectionFactory;
import java.security.Principal;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.ai.chat.client.ChatClient;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ReactiveWebApplicationContextRunner;
import org.springframework.context.annotation.Bean;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.r2dbc.connection.R2dbcTransactionManager;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.security.authentication.TestingAuthenticationToken;
import org.springframework.security.config.Customizer;
import org.springframework.security.config.annotation.web.reactive.EnableWebFluxSecurity;
import org.springframework.security.config.web.server.ServerHttpSecurity;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.security.core.context.ReactiveSecurityContextHolder;
import org.springframework.security.core.userdetails.MapReactiveUserDetailsService;
import org.springframework.security.core.userdetails.User;
import org.springframework.security.web.server.SecurityWebFilterChain;
import org.springframework.test.web.reactive.server.WebTestClient;
import org.springframework.transaction.ReactiveTransactionManager;
import org.springframework.transaction.annotation.EnableTransactionManagement;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.context.request.async.DeferredResult;
import org.springframework.web.reactive.config.EnableWebFlux;
import reactor.core.publisher.Hooks;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;
import reactor.util.context.Context;

class ReactiveTests {

    private static final Context ADA =
            ReactiveSecurityContextHolder.withAuthentication(new TestingAuthenticationToken("ada", "", "ROLE_CLERK"));

    @Test
    void subscribersUserReachesDirectCallAndItsMono() {
        Fixtures.runner(Tools.class)
                .run(context -> assertThat(context.getBean(Tools.class)
                                .who(NOBODY, null)
                                .contextWrite(ADA)
                                .block())
                        .isEqualTo("ada ada"));
    }

    @Test
    void principalCanBeDeclaredAsMono() {
        Script model = new Script(Script.calls("principal", "{}"));
        Clients.runner(model, Tools.class).run(context -> {
            context
                    .getBean(ChatClient.Builder.class)
                    .build()
                    .prompt("Go")
                    .tools(SpringAiTools.callbacks(tools(context)))
                    .stream()
                    .content()
                    .contextWrite(ADA)
                    .blockLast();

            assertThat(model.responses()).containsExactly("\"ada\"");
        });
    }

    @Test
    void resultThatOnlySpringMvcCanReadStopsStartUp() {
        Fixtures.runner(Deferred.class)
                .run(context -> assertThat(Fixtures.mistake(context)).contains("Only Spring MVC", "DeferredResult"));
    }

    @Test
    void callForAnotherUserDoesNotSeeSubscribers() {
        Fixtures.runner(Tools.class)
                .run(context -> assertThat(context.getBean(Tools.class)
                                .who(user("bo", "ROLE_CLERK"), null)
                                .contextWrite(ADA)
                                .block())
                        .isEqualTo("bo nobody"));
    }

    @Test
    void subscribersUserReachesToolsOfStreamedChat() {
        Script model = new Script(Script.calls("who", "{}"));
        Clients.runner(model, Tools.class).run(context -> {
            context
                    .getBean(ChatClient.Builder.class)
                    .build()
                    .prompt("Go")
                    .tools(SpringAiTools.callbacks(tools(context)))
                    .stream()
                    .content()
                    .contextWrite(ADA)
                    .blockLast();

            assertThat(model.responses()).singleElement().asString().contains("ada ada");
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"/future", "/blocking", "/direct"})
    void userOfWebFluxRequestReachesCall(String path) {
        try {
            new ReactiveWebApplicationContextRunner()
                    .withConfiguration(AutoConfigurations.of(AgentToolsAutoConfiguration.class))
                    .withUserConfiguration(Tools.class, Web.class)
                    .run(context -> {
                        WebTestClient client =
                                WebTestClient.bindToApplicationContext(context).build();
                        client.get()
                                .uri(path)
                                .headers(headers -> headers.setBasicAuth("ada", "open"))
                                .exchange()
                                .expectBody(String.class)
                                .isEqualTo("ada ada");
                        client.get()
                                .uri(path)
                                .exchange()
                                .expectBody(String.class)
                                .value(body -> assertThat(body).contains("permission"));
                    });
        } finally {
            Hooks.disableAutomaticContextPropagation();
        }
    }

    @Test
    void monoRunsInReactiveTransaction() {
        Fixtures.runner(Ledger.class, R2dbc.class).run(context -> {
            DatabaseClient database = context.getBean(DatabaseClient.class);
            database.sql("create table entries (amount int)").then().block();

            content(tools(context).call("book", "{\"amount\":5}"));
            failure(tools(context).call("book", "{\"amount\":-1}"), ToolErrorCode.EXECUTION_ERROR);

            assertThat(database.sql("select amount from entries")
                            .mapValue(Integer.class)
                            .all()
                            .collectList()
                            .block())
                    .containsExactly(5);
        });
    }

    @Test
    void monoIsRefusedWithBlockingTransactionManager() {
        Fixtures.runner(Ledger.class)
                .withBean(
                        JdbcTransactionManager.class,
                        () -> new JdbcTransactionManager(new DriverManagerDataSource("jdbc:h2:mem:")))
                .run(context -> assertThat(Fixtures.mistake(context)).contains("after its transaction is over"));
    }

    static class Deferred {
        @AgentTool
        public DeferredResult<String> later() {
            return new DeferredResult<>();
        }
    }

    static class Tools {
        @AgentTool(readOnly = true)
        public Mono<String> principal(@AuthenticationPrincipal Mono<String> principal) {
            return principal;
        }

        @AgentTool(readOnly = true, permissions = "ROLE_CLERK")
        public Mono<String> who(ToolExecutionContext context, Principal principal) {
            return Mono.delay(Duration.ofMillis(1))
                    .then(ReactiveSecurityContextHolder.getContext())
                    .map(security -> security.getAuthentication().getName())
                    .defaultIfEmpty("nobody")
                    .map(name -> context.userId() + " " + name);
        }
    }

    @RestController
    @EnableWebFlux
    @EnableWebFluxSecurity
    static class Web {
        @Autowired
        ObjectProvider<ToolRegistry> tools;

        @Autowired
        Tools bean;

        @Bean
        static SecurityWebFilterChain security(ServerHttpSecurity http) {
            return http.httpBasic(Customizer.withDefaults())
                    .authorizeExchange(all -> all.anyExchange().permitAll())
                    .build();
        }

        @Bean
        static MapReactiveUserDetailsService users() {
            return new MapReactiveUserDetailsService(User.withUsername("ada")
                    .password("{noop}open")
                    .roles("CLERK")
                    .build());
        }

        @GetMapping("/future")
        Mono<String> future() {
            return Mono.fromFuture(tools.getObject().callAsync(new ToolCall("c", "who", "{}"), NOBODY))
                    .map(ToolResult::content);
        }

        @GetMapping("/blocking")
        Mono<String> blocking() {
            return Mono.fromCallable(() -> tools.getObject().call("who", "{}").content())
                    .subscribeOn(Schedulers.boundedElastic());
        }

        @GetMapping("/direct")
        Mono<String> direct() {
            return bean.who(NOBODY, null)
                    .onErrorResume(
                            ToolException.class,
                            ex -> Mono.just(ex.error().code().text()));
        }
    }

    static class Ledger {
        @Autowired(required = false)
        DatabaseClient database;

        @AgentTool
        @Transactional
        public Mono<Void> book(int amount) {
            return database.sql("insert into entries values " + amount)
                    .then()
                    .then(amount < 0 ? Mono.error(new ToolException("Negative")) : Mono.empty());
        }
    }

    @EnableTransactionManagement
    static class R2dbc {
        private final ConnectionFactory connections =
                ConnectionFactories.get("r2dbc:h2:mem:///reactive;DB_CLOSE_DELAY=-1");

        @Bean
        DatabaseClient database() {
            return DatabaseClient.create(connections);
        }

        @Bean
        ReactiveTransactionManager transactions() {
            return new R2dbcTransactionManager(connections);
        }
    }
}
