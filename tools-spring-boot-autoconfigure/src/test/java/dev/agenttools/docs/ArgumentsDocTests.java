package dev.agenttools.docs;

import static dev.agenttools.support.Fixtures.content;
import static dev.agenttools.support.Fixtures.failure;
import static dev.agenttools.support.Fixtures.runner;
import static dev.agenttools.support.Fixtures.tools;
import static org.assertj.core.api.Assertions.assertThat;

import dev.agenttools.AgentTool;
import dev.agenttools.ToolArg;
import dev.agenttools.ToolErrorCode;
import jakarta.validation.constraints.Min;
import java.time.LocalDate;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class ArgumentsDocTests {

    static class OrderTools {

        record Line(
                String sku,
                @ToolArg(defaultValue = "1") @Min(1) int quantity) {}

        @AgentTool(description = "Place an order")
        public String order(List<Line> lines, @Nullable LocalDate deliverOn) {
            return lines + " on " + deliverOn;
        }
    }

    @Test
    void exampleBindsAndRefusesAsThePageSays() {
        runner(OrderTools.class).run(context -> {
            assertThat(content(tools(context).call("order", "{lines: {SKU: 4711}, deliver_on: 'Jan 5, 2030',}")))
                    .isEqualTo("[Line[sku=4711, quantity=1]] on 2030-01-05");
            assertThat(failure(tools(context).call("order", """
                                    {"lines":[{"quantity":0}],"deliverOn":"03/04/2030"}"""), ToolErrorCode.INVALID_ARGUMENTS))
                    .isEqualTo("""
                            Tool order did not run. Correct these problems and call it again:
                            - lines[0].sku: is required; expected a string
                            - deliverOn: expected a date such as 2030-01-31; it is ambiguous, since either figure could be the month
                            - lines[0].quantity: must have a minimum value of 1""");
        });
    }
}
