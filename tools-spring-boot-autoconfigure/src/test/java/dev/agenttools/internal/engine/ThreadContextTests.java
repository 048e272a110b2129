package dev.agenttools.internal.engine;

import static dev.agenttools.support.Fixtures.NOBODY;
import static dev.agenttools.support.Fixtures.content;
import static dev.agenttools.support.Fixtures.runner;
import static dev.agenttools.support.Fixtures.tools;
import static dev.agenttools.support.Fixtures.user;
import static org.assertj.core.api.Assertions.assertThat;

import dev.agenttools.AgentTool;
import dev.agenttools.ToolCall;
import dev.agenttools.ToolExecutionContext;
import dev.agenttools.ToolRegistry;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.JRE;
import org.slf4j.MDC;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.i18n.LocaleContextHolder;
import org.springframework.mock.web.MockHttpServletRequest;
import org.springframework.security.authentication.TestingAuthenticationToken;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.web.context.request.RequestContextHolder;
import org.springframework.web.context.request.ServletRequestAttributes;

class ThreadContextTests {

    private final ApplicationContextRunner runner = runner(Tools.class);

    @AfterEach
    void clear() {
        MDC.clear();
        SecurityContextHolder.clearContext();
        RequestContextHolder.resetRequestAttributes();
        LocaleContextHolder.resetLocaleContext();
    }

    @Test
    void callersContextFollowsToTheWorkerAndLeavesNothingBehind() {
        runner.run(context -> {
            MDC.put("order", "7");
            SecurityContextHolder.getContext().setAuthentication(new TestingAuthenticationToken("u1", "", "read"));
            RequestContextHolder.setRequestAttributes(new ServletRequestAttributes(new MockHttpServletRequest()));
            LocaleContextHolder.setLocale(Locale.JAPAN);
            ToolCall call = new ToolCall("", "look", "");
            assertThat(tools(context).callAll(List.of(call, call, call), NOBODY))
                    .allSatisfy(result -> assertThat(content(result)).isEqualTo("{order=7} u1 true true"));
            assertThat(MDC.getCopyOfContextMap()).containsOnlyKeys("order");

            clear();
            for (int i = 0; i < 20; i++) {
                assertThat(content(tools(context).call("look", ""))).isEqualTo("{} - false false");
            }
        });
    }

    @Test
    void contextIsTheGivenOneElseTheEnclosingCallsElseTheAuthenticatedUsers() {
        runner.run(context -> {
            assertThat(content(tools(context).call("who", ""))).isEqualTo("null [] - null");
            ToolExecutionContext given = user("u2", "write").toBuilder()
                    .attribute(new StringBuilder("cart"))
                    .build();
            assertThat(content(tools(context).call("asks", "", given))).isEqualTo("u2 [write] - cart");

            SecurityContextHolder.getContext().setAuthentication(new TestingAuthenticationToken("u1", "", "read"));
            assertThat(content(tools(context).call("who", ""))).isEqualTo("u1 [read] u1 null");
            assertThat(content(tools(context).call("asks", "", given))).isEqualTo("u2 [write] - cart");
            assertThat(authenticated()).isEqualTo("u1");
        });
    }

    @Test
    void ownersWithTheSameLettersDiffer() {
        assertThat(Stream.of(
                                ToolExecutionContext.builder().userId("a"),
                                ToolExecutionContext.builder().conversationId("a"),
                                ToolExecutionContext.builder().tenantId("t").userId("a"),
                                ToolExecutionContext.builder().tenantId("t").userId("a/user:b"),
                                ToolExecutionContext.builder()
                                        .tenantId("t/user:a")
                                        .userId("b"))
                        .map(builder -> builder.build().owner().orElseThrow()))
                .doesNotHaveDuplicates();
        assertThat(ToolExecutionContext.builder()
                        .tenantId("t")
                        .userId(" ")
                        .build()
                        .owner())
                .isEmpty();
    }

    @Test
    @EnabledForJreRange(min = JRE.JAVA_21)
    void workersAreVirtualWhenTheApplicationsThreadsAre() {
        runner.withPropertyValues("spring.threads.virtual.enabled=true")
                .run(context ->
                        assertThat(content(tools(context).call("thread", ""))).startsWith("VirtualThread"));
    }

    private static String authenticated() {
        Authentication authentication = SecurityContextHolder.getContext().getAuthentication();
        return authentication == null ? "-" : authentication.getName();
    }

    static class Tools {
        private final ToolRegistry registry;

        Tools(ToolRegistry registry) {
            this.registry = registry;
        }

        @AgentTool(description = "d", readOnly = true)
        public String look() {
            String seen = Optional.ofNullable(MDC.getCopyOfContextMap()).orElse(Map.of()) + " " + authenticated() + " "
                    + (RequestContextHolder.getRequestAttributes() != null) + " "
                    + (LocaleContextHolder.getLocaleContext() != null);
            MDC.put("litter", "left by the tool");
            return seen;
        }

        @AgentTool(description = "d")
        public String who(ToolExecutionContext context) {
            return context.userId() + " " + context.permissions() + " " + authenticated() + " "
                    + context.get(CharSequence.class);
        }

        @AgentTool(description = "d")
        public String asks() {
            return registry.call("who", "").content();
        }

        @AgentTool(description = "d")
        public String thread() {
            return Thread.currentThread().toString();
        }
    }
}
