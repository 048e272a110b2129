package dev.agenttools.internal.security;

import static dev.agenttools.ToolErrorCode.CONFIRMATION_REQUIRED;
import static dev.agenttools.ToolErrorCode.PERMISSION_DENIED;
import static dev.agenttools.ToolErrorCode.UNKNOWN_TOOL;
import static dev.agenttools.support.Fixtures.NOBODY;
import static dev.agenttools.support.Fixtures.content;
import static dev.agenttools.support.Fixtures.failure;
import static dev.agenttools.support.Fixtures.runner;
import static dev.agenttools.support.Fixtures.tools;
import static dev.agenttools.support.Fixtures.user;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.agenttools.AgentTool;
import dev.agenttools.ToolApprovals;
import dev.agenttools.ToolCall;
import dev.agenttools.ToolCallEvent;
import dev.agenttools.ToolDefinition;
import dev.agenttools.ToolException;
import dev.agenttools.ToolExecutionContext;
import dev.agenttools.Toolbox;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationListener;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.security.access.hierarchicalroles.RoleHierarchy;
import org.springframework.security.access.hierarchicalroles.RoleHierarchyImpl;
import org.springframework.security.access.prepost.PostAuthorize;
import org.springframework.security.access.prepost.PostFilter;
import org.springframework.security.access.prepost.PreAuthorize;
import org.springframework.security.authentication.AnonymousAuthenticationToken;
import org.springframework.security.authentication.TestingAuthenticationToken;
import org.springframework.security.config.annotation.method.configuration.EnableMethodSecurity;
import org.springframework.security.core.authority.AuthorityUtils;
import org.springframework.security.core.context.SecurityContextHolder;
import reactor.core.publisher.Mono;

class SecurityTests {

    private final AtomicInteger runs = new AtomicInteger();
    private final ApplicationContextRunner runner = runner(Secured.class)
            .withBean(Office.class, () -> new Office(runs))
            .withPropertyValues(
                    "agent.tools.toolsets.office.cache-ttl=1m", "agent.tools.toolsets.office.cache-shared=true");

    @AfterEach
    void signOut() {
        SecurityContextHolder.clearContext();
    }

    @Test
    void allPermissionsAreNeededOnEveryWayIn() {
        runner.run(context -> {
            Office office = context.getBean(Office.class);
            assertThat(content(tools(context).call("payroll", "", user("alice", "hr", "pay"))))
                    .isEqualTo("alice");
            failure(tools(context).call("payroll", "not even JSON", user("alice", "hr")), PERMISSION_DENIED);
            assertThatExceptionOfType(ToolException.class)
                    .isThrownBy(() -> office.payroll(user("alice", "pay")))
                    .satisfies(ex -> assertThat(ex.error().code()).isEqualTo(PERMISSION_DENIED));
            tools(context)
                    .register(ToolDefinition.builder("outer")
                            .handler((arguments, caller) -> office.payroll(null))
                            .build());
            failure(tools(context).call("outer", "", user("bob")), PERMISSION_DENIED);
            assertThat(content(tools(context).call("outer", "", user("bob", "hr", "pay"))))
                    .isEqualTo("bob");
        });
    }

    @Test
    void userAndAuthoritiesComeFromTheAuthenticationUnlessAnotherIsNamed() {
        runner.run(context -> {
            signIn("alice", "hr", "pay", "ROLE_CLERK");
            assertThat(content(tools(context).call("payroll", ""))).isEqualTo("alice");
            ToolExecutionContext bob =
                    ToolExecutionContext.builder().userId("bob").build();
            failure(tools(context).call("payroll", "", bob), PERMISSION_DENIED);
            failure(tools(context).call("ledger", "", bob), PERMISSION_DENIED);
            assertThat(names(tools(context).permittedTo(bob))).doesNotContain("payroll", "ledger");
            SecurityContextHolder.getContext()
                    .setAuthentication(new AnonymousAuthenticationToken(
                            "key", "anonymous", AuthorityUtils.createAuthorityList("hr", "pay")));
            failure(tools(context).call("payroll", ""), PERMISSION_DENIED);
        });
    }

    @Test
    void listsAndSuggestionsShowOnlyWhatTheCallerMayRun() {
        runner.run(context -> {
            signIn("carol", "ROLE_BOSS");
            Toolbox carols = tools(context).permittedTo(NOBODY);
            assertThat(failure(tools(context).call("ledgers", ""), UNKNOWN_TOOL))
                    .contains(": ledger");
            signIn("bob");
            assertThat(names(carols)).contains("ledger", "desk").doesNotContain("payroll");
            assertThat(names(tools(context).permittedTo(NOBODY)))
                    .contains("desk")
                    .doesNotContain("ledger", "later");
            assertThat(failure(tools(context).call("ledgar", ""), UNKNOWN_TOOL)).doesNotContain("ledger");
            assertThat(failure(tools(context).call("payrol_", ""), UNKNOWN_TOOL))
                    .doesNotContain("payroll");
            failure(carols.call("ledger", ""), PERMISSION_DENIED);
            assertThat(runs).hasValue(0);
        });
    }

    @Test
    void cacheHitIsStillAuthorized() {
        runner.run(context -> {
            for (String tool : List.of("ledger", "later", "reactive", "report")) {
                runs.set(0);
                signIn("alice", "ROLE_CLERK");
                assertThat(content(tools(context).call(tool, ""))).isEqualTo("alice's");
                assertThat(content(tools(context)
                                .callAsync(new ToolCall("", tool, ""), NOBODY)
                                .join()))
                        .isEqualTo("alice's");
                signIn("bob");
                failure(tools(context).call(tool, ""), PERMISSION_DENIED);
                assertThat(runs).as(tool).hasValue(1);
            }
            signIn("alice", "ROLE_CLERK");
            assertThat(context.getBean(Office.class).later().join()).isEqualTo("alice's");
            assertThat(context.getBean(Office.class).reactive().block()).isEqualTo("alice's");
            assertThat(runs).hasValue(1);
        });
    }

    @Test
    void postFilterDoesNotChangeWhatTheNextCallerGets() {
        runner.run(context -> {
            for (String name : List.of("alice", "bob", "alice")) {
                signIn(name);
                assertThat(content(tools(context).call("files", ""))).isEqualTo("[\"" + name + "\"]");
                assertThat(context.getBean(Office.class).files()).containsExactly(name);
            }
            assertThat(runs).hasValue(1);
        });
    }

    @Test
    void approvalNamesItsDeciderAndIsSpentByACallThatIsRefusedAfterwards() {
        runner.withPropertyValues("agent.tools.overrides.report.requires-confirmation=true")
                .run(context -> {
                    List<ToolCallEvent> events = new ArrayList<>();
                    context.getSourceApplicationContext()
                            .addApplicationListener(
                                    ApplicationListener.forPayload(event -> events.add((ToolCallEvent) event)));
                    ToolApprovals approvals = context.getBean(ToolApprovals.class);
                    signIn("bob");
                    failure(tools(context).call("report", ""), CONFIRMATION_REQUIRED);
                    signIn("carol");
                    approvals.approve(approvals.pending().get(0).id());
                    signIn("bob");
                    failure(tools(context).call("report", ""), PERMISSION_DENIED);
                    failure(tools(context).call("report", ""), CONFIRMATION_REQUIRED);
                    assertThat(events.get(1).approvedBy()).contains("carol");
                    assertThat(events.get(1).context().userId()).isEqualTo("bob");
                });
    }

    private static void signIn(String name, String... authorities) {
        SecurityContextHolder.getContext().setAuthentication(new TestingAuthenticationToken(name, "", authorities));
    }

    private static List<String> names(Toolbox toolbox) {
        return toolbox.tools().stream().map(ToolDefinition::name).toList();
    }

    @Configuration(proxyBeanMethods = false)
    @EnableMethodSecurity
    static class Secured {

        @Bean
        static RoleHierarchy roles() {
            return RoleHierarchyImpl.fromHierarchy("ROLE_BOSS > ROLE_CLERK");
        }
    }

    static class Office {
        private final AtomicInteger runs;

        Office(AtomicInteger runs) {
            this.runs = runs;
        }

        @AgentTool(
                description = "Payroll",
                permissions = {"hr", "pay"})
        public String payroll(ToolExecutionContext context) {
            return context.userId();
        }

        @PreAuthorize("#owner == authentication.name")
        @AgentTool(description = "Desk")
        public String desk(String owner) {
            return owner;
        }

        @PreAuthorize("hasRole('CLERK')")
        @AgentTool(description = "Ledger", readOnly = true)
        public String ledger() {
            return counted("alice's");
        }

        @PreAuthorize("hasRole('CLERK')")
        @AgentTool(description = "Later", readOnly = true)
        public CompletableFuture<String> later() {
            return CompletableFuture.supplyAsync(() -> counted("alice's"));
        }

        @PreAuthorize("hasRole('CLERK')")
        @AgentTool(description = "Reactive", readOnly = true)
        public Mono<String> reactive() {
            return Mono.fromSupplier(() -> counted("alice's"));
        }

        @PostAuthorize("returnObject.startsWith(authentication.name)")
        @AgentTool(description = "Report", readOnly = true)
        public String report() {
            return counted("alice's");
        }

        @PostFilter("filterObject == authentication.name")
        @AgentTool(description = "Files", readOnly = true)
        public List<String> files() {
            return counted(new ArrayList<>(List.of("alice", "bob")));
        }

        private <T> T counted(T value) {
            runs.incrementAndGet();
            return value;
        }
    }
}
