package dev.agenttools.sample.shop;

import static dev.agenttools.ToolErrorCode.EXECUTION_ERROR;
import static dev.agenttools.ToolErrorCode.INVALID_ARGUMENTS;
import static dev.agenttools.sample.SampleApplication.CLERK;
import static dev.agenttools.test.ToolResultAssert.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import dev.agenttools.ToolApprovals;
import dev.agenttools.ToolCall;
import dev.agenttools.ToolDefinition;
import dev.agenttools.ToolExecutionContext;
import dev.agenttools.ToolRegistry;
import dev.agenttools.ToolResult;
import dev.agenttools.test.AgentToolTest;
import java.math.BigDecimal;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.data.jpa.test.autoconfigure.AutoConfigureDataJpa;
import org.springframework.jdbc.core.simple.JdbcClient;

@AgentToolTest({OrderTools.class, StockTools.class})
@AutoConfigureDataJpa
class ShopToolsTests {

    /** The journal remembers a tenant's refunds, so each test has a tenant of its own. */
    private final ToolExecutionContext clerk =
            CLERK.toBuilder().tenantId(UUID.randomUUID().toString()).build();

    @Autowired
    private ToolRegistry tools;

    @Autowired
    private ToolApprovals approvals;

    @Autowired
    private JdbcClient jdbc;

    @BeforeEach
    void undoRefunds() {
        jdbc.sql("delete from refunds; update orders set refunded = 0").update();
    }

    @Test
    void javadocDescribesAToolAndItsArguments() {
        ToolDefinition tool = tools.find("findOrders").orElseThrow();
        assertThat(tool.description()).isEqualTo("Finds a customer's orders, newest first.");
        assertThat(tool.inputSchema()).contains("The customer's e-mail address");
    }

    @Test
    void ordersAreFoundHoweverTheAddressIsTyped() {
        assertThat(tools.call("findOrders", "{\"email\": \" Ada@Example.com \"}"))
                .succeeded()
                .json()
                .extractingPath("$[*].id")
                .isEqualTo(List.of(1002, 1001));
    }

    @Test
    void refundOfAHundredNeedsNoApproval() {
        assertThat(refund("100.00")).succeeded().hasContentContaining("\"leftToRefund\":49.00");
    }

    @Test
    void refundAboveAHundredRunsOnlyOnceApproved() {
        String approvalId = assertThat(refund("100.01")).awaitsApproval();
        assertThat(refunded()).isZero();

        approvals.approve(approvalId);
        assertThat(refund("100.01")).succeeded();
        assertThat(refunded()).isEqualByComparingTo("100.01");
    }

    @ParameterizedTest
    @ValueSource(strings = {"0", "-5", "0.001"})
    void refundMustBeWholeCents(String amount) {
        assertThat(refund(amount)).failedWith(INVALID_ARGUMENTS).hasMessageContaining("amount");
    }

    @Test
    void refundCannotExceedWhatIsLeft() {
        assertThat(refund("100")).succeeded();
        assertThat(refund("49.01")).failedWith(EXECUTION_ERROR).hasMessageContaining("Only 49.00");
    }

    @Test
    void repeatedRefundGetsTheFirstReceipt() {
        assertThat(refund("10")).succeeded();

        assertThat(refund("10.00"))
                .succeeded()
                .hasContentContaining("Already done")
                .hasContentContaining("\"leftToRefund\":139.00");
        assertThat(refunded()).isEqualByComparingTo("10");
    }

    @Test
    void racingRefundsCannotExceedTheOrder() {
        List<CompletableFuture<ToolResult>> racing = IntStream.range(0, 64)
                .mapToObj(cents ->
                        tools.callAsync(new ToolCall("", "refundOrder", arguments("10.%02d".formatted(cents))), clerk))
                .toList();

        assertThat(racing.stream().map(CompletableFuture::join).filter(result -> !result.isError()))
                .hasSize(14);
        assertThat(refunded()).isBetween(new BigDecimal("140"), new BigDecimal("149"));
    }

    @Test
    void restockingTwiceIsRestockingOnce() {
        for (int i = 0; i < 2; i++) {
            assertThat(tools.call("restock", "{\"sku\": \"grinder\", \"level\": 20}"))
                    .json()
                    .isStrictlyEqualTo("{\"sku\": \"GRINDER\", \"name\": \"Burr grinder\", \"stock\": 20}");
        }
        assertThat(tools.call("restock", "{\"sku\": \"GRINDER\", \"level\": 5}"))
                .hasContentContaining("\"stock\":20");
    }

    private ToolResult refund(String amount) {
        return tools.call("refundOrder", arguments(amount), clerk);
    }

    private static String arguments(String amount) {
        return "{\"orderId\": 1002, \"amount\": %s, \"reason\": \"Lost\"}".formatted(amount);
    }

    private BigDecimal refunded() {
        return jdbc.sql("select coalesce(sum(amount), 0) from refunds")
                .query(BigDecimal.class)
                .single();
    }
}
