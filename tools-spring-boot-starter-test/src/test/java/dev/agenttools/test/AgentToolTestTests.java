package dev.agenttools.test;

import static dev.agenttools.test.ToolResultAssert.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import dev.agenttools.AgentTool;
import dev.agenttools.ToolConfig;
import dev.agenttools.ToolDefinition;
import dev.agenttools.ToolErrorCode;
import dev.agenttools.ToolRegistry;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.TestConfiguration;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.stereotype.Component;

@AgentToolTest(tools = OrderTools.class, properties = "agent.tools.max-nesting=3")
class AgentToolTestTests {

    @Autowired
    ToolRegistry tools;

    @Test
    void loadsOnlyTheNamedBeans(ApplicationContext context) {
        assertThat(tools.tools()).extracting(ToolDefinition::name).containsExactly("orderStatus");
        assertThat(context.getBeanNamesForType(Application.class)).isEmpty();
    }

    @Test
    void appliesTheApplicationsSettingsAndTheTests(@Autowired ToolConfig config) {
        assertThat(tools.call("orderStatus", "{\"id\":\"A-1\"}")).failedWith(ToolErrorCode.PERMISSION_DENIED);
        assertThat(config.maxNesting()).isEqualTo(3);
        assertThat(config.store()).isEqualTo(ToolConfig.Store.LOCAL);
    }

    @Nested
    class InANestedClass {

        @Test
        void hasTheSameTools(@Autowired ToolRegistry nested) {
            assertThat(nested.tools()).extracting(ToolDefinition::name).containsExactly("orderStatus");
        }
    }

    @TestConfiguration
    static class Collaborators {

        @Bean
        OrderTools.Orders orders() {
            return id -> "shipped";
        }
    }

    @Component
    static class BillingTools {

        @AgentTool(description = "Sends an invoice")
        public void sendInvoice() {}
    }
}
