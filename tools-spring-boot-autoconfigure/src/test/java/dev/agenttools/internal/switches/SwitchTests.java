package dev.agenttools.internal.switches;

import static dev.agenttools.ToolErrorCode.UNAVAILABLE;
import static dev.agenttools.ToolErrorCode.UNKNOWN_TOOL;
import static dev.agenttools.support.Fixtures.await;
import static dev.agenttools.support.Fixtures.content;
import static dev.agenttools.support.Fixtures.failure;
import static dev.agenttools.support.Fixtures.runner;
import static dev.agenttools.support.Fixtures.tools;
import static dev.agenttools.support.Fixtures.user;
import static dev.agenttools.support.Fixtures.waiting;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.agenttools.AgentTool;
import dev.agenttools.ConfirmationHandler;
import dev.agenttools.ConfirmationRequest;
import dev.agenttools.ToolDefinition;
import dev.agenttools.ToolRegistry;
import dev.agenttools.ToolResult;
import dev.agenttools.ToolSwitches;
import dev.agenttools.Toolbox;
import dev.agenttools.ToolsChangedEvent;
import dev.agenttools.Toolset;
import dev.agenttools.autoconfigure.ToolsEndpointAutoConfiguration;
import dev.agenttools.internal.actuate.ToolsEndpoint;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.event.EventListener;

class SwitchTests {

    private final ApplicationContextRunner runner = runner(Payments.class, Desk.class, Changes.class);

    @Test
    void toolThatIsOffIsNotListedAndRunsForNoCaller() {
        runner.run(context -> {
            ToolRegistry tools = tools(context);
            Toolbox view = tools.inToolset("payments");
            ToolSwitches switches = context.getBean(ToolSwitches.class);

            switches.disable("refund", "The provider is paying out twice.");

            assertThat(view.tools()).extracting(ToolDefinition::name).containsExactly("balance");
            assertThat(tools.find("refund")).isEmpty();
            assertThat(failure(view.call("refund", "{not json"), UNAVAILABLE)).contains("paying out twice");
            assertThat(failure(tools.call("settle", "{}"), UNAVAILABLE)).contains("switched off");
            assertThatThrownBy(context.getBean(Payments.class)::refund).hasMessageContaining("switched off");
            assertThat(failure(tools.call("refunds", "{}"), UNKNOWN_TOOL)).doesNotContain("refund,");
            assertThat(switches.disabled()).containsOnlyKeys("refund");

            assertThat(switches.enable(" RE_FUND ")).isTrue();
            assertThat(switches.enable("refund")).isFalse();
            assertThat(content(tools.call("settle", "{}"))).isEqualTo("refunded");
            assertThat(context.getBean(Changes.class).names).containsExactly("refund", "refund");
        });
    }

    @Test
    void toolsetIsOffWithTheToolsThatItGetsLater() {
        runner.run(context -> {
            ToolSwitches switches = context.getBean(ToolSwitches.class);
            switches.disable("Payments", "");
            switches.enable("refund");
            tools(context)
                    .register(ToolDefinition.builder("late")
                            .description("Late")
                            .toolset("payments")
                            .handler((arguments, caller) -> "ran")
                            .build());

            assertThat(tools(context).tools()).extracting(ToolDefinition::name).containsExactly("settle");
            failure(tools(context).call("late", "{}"), UNAVAILABLE);
        });
    }

    @Test
    void settingsKeepAToolOffWhateverItsSwitchSays() {
        runner.withPropertyValues(
                        "agent.tools.toolsets.payments.enabled=false", "agent.tools.overrides.balance.enabled=true")
                .run(context -> {
                    context.getBean(ToolSwitches.class).enable("payments");

                    failure(tools(context).call("refund", "{}"), UNAVAILABLE);
                    assertThat(content(tools(context).call("balance", "{}"))).isEqualTo("7");
                });
    }

    @Test
    void callThatWaitedForItsConfirmationDoesNotStart() {
        runner.withPropertyValues("agent.tools.overrides.refund.requires-confirmation=true")
                .withUserConfiguration(SlowApprover.class)
                .run(context -> assertThat(failure(tools(context).call("refund", "{}", user("ann")), UNAVAILABLE))
                        .contains("switched off"));
    }

    @Test
    void callThatWaitedForASlotDoesNotStart() {
        CountDownLatch started = new CountDownLatch(1);
        CountDownLatch release = new CountDownLatch(1);
        runner.run(context -> {
            ToolRegistry tools = tools(context);
            tools.register(ToolDefinition.builder("pay")
                    .description("Pays")
                    .setting("max-concurrent", 1)
                    .handler((arguments, caller) -> {
                        started.countDown();
                        await(release);
                        return "paid";
                    })
                    .build());
            CompletableFuture<ToolResult> running = waiting(() -> tools.call("pay", "{}"));
            await(started);
            CompletableFuture<ToolResult> queued = waiting(() -> tools.call("pay", "{}"));

            context.getBean(ToolSwitches.class).disable("pay", "");
            release.countDown();

            assertThat(content(running.join())).isEqualTo("paid");
            failure(queued.join(), UNAVAILABLE);
            assertThat(queued.join().attempts()).isZero();
            context.getBean(ToolSwitches.class).enable("pay");
            assertThat(content(tools.call("pay", "{}"))).isEqualTo("paid");
        });
    }

    @Test
    void misspelledNameIsRefused() {
        runner.run(context -> assertThatThrownBy(
                        () -> context.getBean(ToolSwitches.class).disable("refnd", "Now"))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("[refund"));
    }

    @Test
    void actuatorAndMetersShowTheState() {
        String secret = "ghp_" + "a1B2c3".repeat(6);
        SimpleMeterRegistry meters = new SimpleMeterRegistry();
        runner.withConfiguration(AutoConfigurations.of(ToolsEndpointAutoConfiguration.class))
                .withBean(SimpleMeterRegistry.class, () -> meters)
                .withPropertyValues(
                        "management.endpoints.web.exposure.include=tools",
                        "agent.tools.overrides.balance.cache-ttl=1m",
                        "agent.tools.overrides.settle.requires-confirmation=true")
                .run(context -> {
                    tools(context)
                            .register(ToolDefinition.builder("send")
                                    .description("Sends")
                                    .setting("circuit-breaker.enabled", true)
                                    .setting("circuit-breaker.failures", 1)
                                    .handler((arguments, caller) -> {
                                        throw new IOException("Reset");
                                    })
                                    .build());
                    context.getBean(ToolSwitches.class).disable("refund", "Leaked " + secret);
                    Stream.of("balance", "settle", "send")
                            .forEach(name -> tools(context).call(name, "{}", user("ann")));

                    ToolsEndpoint endpoint = context.getBean(ToolsEndpoint.class);
                    assertThat(endpoint.tool("refund"))
                            .containsEntry("state", "off")
                            .containsKey("reason");
                    assertThat(endpoint.tools().toString()).doesNotContain(secret);
                    assertThat(endpoint.tool("send"))
                            .containsEntry("state", "on")
                            .containsEntry("circuitBreaker", "open");
                    assertThat(Stream.of("approvals.pending", "outcomes.unknown", "breakers.open"))
                            .allSatisfy(name -> assertThat(meters.get("agent.tools." + name)
                                            .gauge()
                                            .value())
                                    .isOne());
                    assertThat(meters.get("agent.tools.cache.size").gauge().value())
                            .isPositive();
                });
    }

    @Toolset(name = "payments")
    static class Payments {

        @AgentTool(description = "Refunds")
        String refund() {
            return "refunded";
        }

        @AgentTool(description = "Reads", readOnly = true)
        int balance() {
            return 7;
        }
    }

    static class Desk {

        @Autowired
        Payments payments;

        @AgentTool(description = "Settles")
        String settle() {
            return payments.refund();
        }
    }

    /** Says yes, but only after someone has switched the tool off. */
    record SlowApprover(ToolSwitches switches) implements ConfirmationHandler {

        @Override
        public boolean confirm(ConfirmationRequest request) {
            switches.disable(request.toolName(), "");
            return true;
        }
    }

    static class Changes {

        final List<String> names = new CopyOnWriteArrayList<>();

        @EventListener
        void on(ToolsChangedEvent event) {
            names.add(event.toolName());
        }
    }
}
