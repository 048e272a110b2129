package dev.agenttools.internal.method;

import static dev.agenttools.ToolErrorCode.INVALID_ARGUMENTS;
import static dev.agenttools.ToolErrorCode.PERMISSION_DENIED;
import static dev.agenttools.support.Fixtures.NOBODY;
import static dev.agenttools.support.Fixtures.failure;
import static dev.agenttools.support.Fixtures.runner;
import static dev.agenttools.support.Fixtures.tools;
import static dev.agenttools.support.Fixtures.user;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.agenttools.AgentTool;
import dev.agenttools.ToolCallEvent;
import dev.agenttools.ToolDefinition;
import dev.agenttools.ToolExecutionContext;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.event.EventListener;
import org.springframework.security.access.AccessDeniedException;
import org.springframework.security.access.annotation.Secured;
import org.springframework.security.access.prepost.PostAuthorize;
import org.springframework.security.access.prepost.PreAuthorize;
import org.springframework.security.authentication.AuthenticationCredentialsNotFoundException;
import org.springframework.security.authentication.TestingAuthenticationToken;
import org.springframework.security.config.annotation.method.configuration.EnableMethodSecurity;
import org.springframework.security.core.context.SecurityContextHolder;

class SecuredCallTests {

    private final ApplicationContextRunner runner = runner(Audit.class, Office.class, Archive.class);

    @AfterEach
    void signOut() {
        SecurityContextHolder.clearContext();
    }

    @Test
    void directCallForAnotherUserIsNotAuthorizedAsTheThreads() {
        runner.run(context -> {
            signIn("root", "ROLE_ADMIN");
            Office office = context.getBean(Office.class);
            assertThat(office.wipe(1, user("root"))).isEqualTo("root");
            assertThatExceptionOfType(AuthenticationCredentialsNotFoundException.class)
                    .isThrownBy(() -> office.wipe(1, user("bob")));
            assertThat(context.getBean(Audit.class).lines).containsExactly("root success", "bob permission_denied");
        });
    }

    @Test
    void refusalIsReportedOnceAndReachesAJavaCallerUnchanged() {
        runner.run(context -> {
            signIn("bob", "ROLE_USER");
            assertThatExceptionOfType(AccessDeniedException.class).isThrownBy(context.getBean(Office.class)::audit);
            failure(tools(context).call("audit", ""), PERMISSION_DENIED);
            assertThat(context.getBean(Audit.class).lines)
                    .containsExactly("bob permission_denied", "bob permission_denied");
        });
    }

    @Test
    void resultThatIsRefusedAfterwardsIsReportedAsRefused() {
        runner.run(context -> {
            signIn("bob", "ROLE_USER");
            Archive office = context.getBean(Archive.class);

            assertThat(office.file("bob")).isEqualTo("bob");
            assertThatExceptionOfType(AccessDeniedException.class).isThrownBy(() -> office.file("alice"));
            assertThat(failure(tools(context).call("file", "{\"owner\":\"alice\"}"), PERMISSION_DENIED))
                    .contains("ran to its end");

            assertThat(context.getBean(Audit.class).lines)
                    .containsExactly("bob success", "bob permission_denied", "bob permission_denied");
        });
    }

    @Test
    void refusedCallerLearnsNeitherNamesNorParameters() {
        runner.run(context -> {
            signIn("bob", "ROLE_USER");
            assertThat(tools(context).permittedTo(NOBODY).tools())
                    .map(ToolDefinition::name)
                    .containsExactly("file");
            failure(tools(context).call("wipe", "{}"), PERMISSION_DENIED);
            signIn("root", "ROLE_ADMIN");
            assertThat(tools(context).permittedTo(NOBODY).tools()).hasSize(3);
            failure(tools(context).call("wipe", "{}"), INVALID_ARGUMENTS);
        });
    }

    private static void signIn(String name, String role) {
        SecurityContextHolder.getContext().setAuthentication(new TestingAuthenticationToken(name, "", role));
    }

    @EnableMethodSecurity(securedEnabled = true)
    static class Audit {
        final List<String> lines = new CopyOnWriteArrayList<>();

        @EventListener
        void on(ToolCallEvent event) {
            lines.add(event.context().userId() + " " + event.outcome());
        }
    }

    static class Archive {

        @PostAuthorize("returnObject == authentication.name")
        @AgentTool(description = "d")
        public String file(String owner) {
            return owner;
        }
    }

    static class Office {
        @PreAuthorize("hasRole('ADMIN')")
        @AgentTool(description = "d")
        public String wipe(int disk, ToolExecutionContext context) {
            return context.userId();
        }

        @Secured("ROLE_ADMIN")
        @AgentTool(description = "d")
        public void audit() {}
    }
}
