package dev.agenttools.docs;

import static dev.agenttools.ToolErrorCode.CONFIRMATION_DENIED;
import static dev.agenttools.ToolErrorCode.CONFIRMATION_REQUIRED;
import static dev.agenttools.ToolErrorCode.PERMISSION_DENIED;
import static dev.agenttools.support.Fixtures.content;
import static dev.agenttools.support.Fixtures.failure;
import static dev.agenttools.support.Fixtures.runner;
import static dev.agenttools.support.Fixtures.tools;
import static dev.agenttools.support.Fixtures.user;
import static org.assertj.core.api.Assertions.assertThat;

import dev.agenttools.AgentTool;
import dev.agenttools.ConfirmationHandler;
import dev.agenttools.PendingApproval;
import dev.agenttools.ToolApprovalEvent;
import dev.agenttools.ToolApprovals;
import dev.agenttools.ToolCache;
import dev.agenttools.ToolCallEvent;
import dev.agenttools.ToolError;
import dev.agenttools.ToolErrorCode;
import dev.agenttools.ToolException;
import dev.agenttools.ToolExecutionContext;
import dev.agenttools.ToolInterceptor;
import dev.agenttools.ToolRegistry;
import dev.agenttools.ToolResult;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.event.EventListener;
import org.springframework.core.annotation.Order;

/** Runs the examples on permissions, approvals, the cache, interceptors, audit and chaining. */
class GuardsDocTests {

    private static final ToolExecutionContext CLERK = user("alice", "orders:refund");
    private static final String LARGE = "{\"orderId\":\"A-7\",\"amount\":250}";

    @Test
    void largeRefundRunsOnceApprovedAndIsAudited() {
        runner(Shop.class, Audit.class).run(context -> {
            ToolApprovals approvals = context.getBean(ToolApprovals.class);
            failure(tools(context).call("refund", LARGE, CLERK), CONFIRMATION_REQUIRED);
            PendingApproval request = approvals.pending().get(0);
            approvals.approve(request.id(), "supervisor");
            content(tools(context).call("refund", LARGE, CLERK));
            assertThat(context.getBean(Audit.class).lines)
                    .containsExactly("alice refund confirmation_required -", "alice refund success supervisor");
        });
    }

    @Test
    void approverLowersTheAmountAndAListenerHearsOfIt() {
        runner(Shop.class, Notices.class).run(context -> {
            ToolApprovals approvals = context.getBean(ToolApprovals.class);
            failure(tools(context).call("refund", LARGE, CLERK), CONFIRMATION_REQUIRED);
            PendingApproval request = approvals.pending().get(0);
            approvals.approveWithChanges(request.id(), "{\"amount\": 50}", "supervisor");
            assertThat(content(tools(context).call("refund", LARGE, CLERK)))
                    .startsWith("[The approver changed this call. These values stand in place of yours: ")
                    .contains("{\"amount\":50}]\nRefunded 50 of ");
            assertThat(context.getBean(Notices.class).lines).containsExactly("REQUESTED refund", "APPROVED refund");
        });
    }

    @Test
    void handlerAndInterceptorDecide() {
        runner(Shop.class, Rules.class).run(context -> {
            failure(tools(context).call("refund", LARGE, CLERK), CONFIRMATION_DENIED);
            content(tools(context).call("refund", LARGE, user("bob", "orders:refund", "supervisor")));
            failure(
                    tools(context)
                            .call(
                                    "refund",
                                    LARGE,
                                    CLERK.toBuilder().tenantId("demo").build()),
                    PERMISSION_DENIED);
        });
    }

    @Test
    void evictionShowsTheNewPriceToAChainedCall() {
        runner(Shop.class).run(context -> {
            assertThat(content(tools(context).call("teaOffer", "", CLERK))).isEqualTo("Tea costs 3");
            content(tools(context).call("setPrice", "{\"item\":\"tea\",\"price\":4}", CLERK));
            assertThat(content(tools(context).call("teaOffer", "", CLERK))).isEqualTo("Tea costs 4");
        });
    }

    static class Shop {
        private final Map<String, Integer> prices = new HashMap<>(Map.of("tea", 3));
        private final ToolCache cache;
        private final ToolRegistry tools;

        Shop(ToolCache cache, ToolRegistry tools) {
            this.cache = cache;
            this.tools = tools;
        }

        @AgentTool(description = "Refund an order", permissions = "orders:refund", confirmWhen = "amount > 100")
        public String refund(String orderId, BigDecimal amount) {
            return "Refunded " + amount + " of " + orderId;
        }

        @AgentTool(description = "Look up a price", readOnly = true, cacheTtl = "5m")
        public Integer price(String item) {
            return prices.get(item);
        }

        @AgentTool(description = "Change a price")
        public void setPrice(String item, int price) {
            prices.put(item, price);
            cache.evict("price");
        }

        @AgentTool(description = "Describe today's offer", readOnly = true)
        public String teaOffer(ToolExecutionContext context) {
            ToolResult price = tools.call("price", "{\"item\":\"tea\"}", context);
            if (price.isError()) {
                throw new ToolException(price.error().orElseThrow());
            }
            return "Tea costs " + price.value();
        }
    }

    @Configuration(proxyBeanMethods = false)
    static class Rules {

        @Bean
        ConfirmationHandler supervisorsOnly() {
            return request -> request.context().permissions().contains("supervisor");
        }

        @Bean
        @Order(1)
        ToolInterceptor readOnlyDemo() {
            return invocation -> {
                if ("demo".equals(invocation.context().tenantId())
                        && !invocation.tool().readOnly()) {
                    throw new ToolException(new ToolError(ToolErrorCode.PERMISSION_DENIED, "The demo is read-only."));
                }
                return invocation.proceed();
            };
        }
    }

    static class Notices {
        final List<String> lines = new ArrayList<>();

        @EventListener
        void onApproval(ToolApprovalEvent event) {
            lines.add(event.type() + " " + event.request().toolName());
        }
    }

    static class Audit {
        final List<String> lines = new ArrayList<>();

        @EventListener
        void audit(ToolCallEvent call) {
            String approver = call.approvedBy().orElse("-");
            lines.add(String.join(" ", call.context().userId(), call.toolName(), call.outcome(), approver));
        }
    }
}
