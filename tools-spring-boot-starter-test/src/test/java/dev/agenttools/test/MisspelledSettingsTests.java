package dev.agenttools.test;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.agenttools.AgentTool;
import dev.agenttools.InvalidToolException;
import dev.agenttools.ToolDefinition;
import dev.agenttools.ToolRegistry;
import dev.agenttools.Toolset;
import org.junit.jupiter.api.Test;
import org.springframework.test.context.ActiveProfiles;
import org.springframework.test.context.TestContextManager;

class MisspelledSettingsTests {

    @Test
    void misspelledToolInTheApplicationsSettingsStopsTheTest() {
        assertRefused(MisspelledInAFile.class, "agent.tools.overrides.listInvoicse", "nearest: listInvoices");
    }

    @Test
    void unknownToolInTheTestsOwnPropertiesStopsIt() {
        assertRefused(UnknownTool.class, "agent.tools.overrides.bills", "no tool of that name");
    }

    @Test
    void unknownToolsetInTheTestsOwnPropertiesStopsIt() {
        assertRefused(UnknownToolset.class, "agent.tools.toolsets.bills", "no toolset of that name");
    }

    @Test
    void similarNameIsNoMistakeIfTheApplicationHasItOrItIsOptional() {
        assertThat(start(SimilarNames.class).tools())
                .extracting(ToolDefinition::name)
                .containsExactly("listInvoices");
    }

    private static void assertRefused(Class<?> test, String... message) {
        assertThatThrownBy(() -> start(test))
                .rootCause()
                .isInstanceOf(InvalidToolException.class)
                .hasMessageContainingAll(message);
    }

    private static ToolRegistry start(Class<?> test) {
        return new TestContextManager(test)
                .getTestContext()
                .getApplicationContext()
                .getBean(ToolRegistry.class);
    }

    @AgentToolTest(InvoiceTools.class)
    @ActiveProfiles("misspelled")
    static class MisspelledInAFile {}

    @AgentToolTest(tools = InvoiceTools.class, properties = "agent.tools.overrides.bills.timeout=1s")
    static class UnknownTool {}

    @AgentToolTest(tools = InvoiceTools.class, properties = "agent.tools.toolsets.bills.timeout=1s")
    static class UnknownToolset {}

    @AgentToolTest(
            tools = InvoiceTools.class,
            properties = {
                "agent.tools.overrides.last-invoices.timeout=1s",
                "agent.tools.overrides[list_invoice].timeout=1s",
                "agent.tools.overrides.lostInvoices.timeout=1s",
                "agent.tools.overrides.listVoices.optional=true",
                "agent.tools.toolsets.archive.timeout=1s",
                "agent.tools.toolsets.invoice-tool.timeout=1s"
            })
    static class SimilarNames {}

    static class InvoiceTools {

        @AgentTool(description = "Lists the invoices")
        public void listInvoices() {}
    }

    @Toolset(name = "archive")
    static class ArchiveTools {

        @AgentTool(description = "Lists the latest invoices")
        public void lastInvoices() {}

        @AgentTool(name = "list_invoice", description = "Lists the lines of an invoice")
        public void lines() {}
    }

    @AgentTool(description = "Lists the invoices that never arrived")
    static class InvoiceTool {

        public void lostInvoices() {}
    }
}
