package dev.agenttools.support;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.agenttools.AgentTool;
import dev.agenttools.ToolApprovals;
import dev.agenttools.ToolExecutionContext;
import dev.agenttools.autoconfigure.AgentToolsAutoConfiguration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** What holds through every bridge. A subclass says how a call is made through its own. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
public abstract class BridgeContract {

    /** The user that every call is made for. */
    protected static final String USER = "alice";

    /** The toolset of the contract's tools. */
    protected static final String TOOLSET = "ContractTools";

    protected static final int LIMIT = 16_000;

    private ConfigurableApplicationContext application;

    /** Calls a tool through the bridge, as {@link #USER}, and returns what the model or the client gets. */
    protected abstract Reply call(ApplicationContext application, String tool, String argumentsJson) throws Exception;

    /** Starts the application, once for the class. A bridge that needs more beans or a server overrides this. */
    protected ConfigurableApplicationContext start(Class<?> tools) {
        return new AnnotationConfigApplicationContext(tools, AgentToolsAutoConfiguration.class);
    }

    @BeforeAll
    void startApplication() {
        application = start(ContractTools.class);
    }

    @AfterAll
    void stopApplication() {
        application.close();
    }

    @Test
    void aToolRunsForTheCaller() throws Exception {
        assertThat(success(call(application, "greet", "{\"greeting\":\"Grüß \\\"dich\\\"\"}")))
                .isEqualTo("Grüß \"dich\", " + USER);
    }

    @Test
    void aHangingToolTimesOut() throws Exception {
        try {
            JsonNode error = failure(call(application, "hang", "{}"), "timeout_error");

            assertThat(error.path("timeout_seconds").asDouble()).isEqualTo(0.1);
        } finally {
            application.getBean(ContractTools.class).release();
        }
    }

    @Test
    void anExceptionsTextStaysOut() throws Exception {
        Reply reply = call(application, "leak", "{}");

        assertThat(failure(reply, "execution_error").path("message").asString()).contains("internal error (ref ");
        assertThat(reply.text()).doesNotContain("db-7.internal", "IllegalStateException");
    }

    @Test
    void aSecretInAResultIsMasked() throws Exception {
        assertThat(success(call(application, "settings", "{}")))
                .contains("region")
                .doesNotContain("Zx81Qm4Lw7");
    }

    @Test
    void fiveMegabytesAreCutToTheLimit() throws Exception {
        String text = success(call(application, "flood", "{}"));

        assertThat(text.getBytes(UTF_8).length).isBetween(LIMIT / 2, LIMIT);
        assertThat(text).startsWith("first\n").contains("Output truncated").endsWith("last");
    }

    @Test
    void aCallThatNeedsApprovalRunsOnceAfterIt() throws Exception {
        String arguments = "{\"order\":\"A-1\"}";
        List<String> refunds = application.getBean(ContractTools.class).refunds();
        JsonNode waiting = failure(call(application, "refund", arguments), "confirmation_required");
        assertThat(refunds).isEmpty();

        application
                .getBean(ToolApprovals.class)
                .approve(waiting.path("approval_id").asString());

        assertThat(success(call(application, "refund", arguments))).isEqualTo("Refunded A-1");
        failure(call(application, "refund", arguments), "confirmation_required");
        assertThat(refunds).containsExactly("A-1");
    }

    private static String success(Reply reply) {
        assertThat(reply.isError()).as(reply.text()).isNotEqualTo(true);
        return reply.text();
    }

    private static JsonNode failure(Reply reply, String code) {
        assertThat(reply.isError()).as(reply.text()).isNotEqualTo(false);
        JsonNode error = JsonMapper.shared().readTree(reply.text());
        assertThat(error.path("error").asString()).as(reply.text()).isEqualTo(code);
        return error;
    }

    /**
     * What came out of a bridge.
     *
     * @param text the result, without any quoting that the bridge adds
     * @param isError the bridge's error flag, or null if it has none
     */
    public record Reply(String text, @Nullable Boolean isError) {}

    public static class ContractTools {

        private final CountDownLatch released = new CountDownLatch(1);
        private final List<String> refunds = new CopyOnWriteArrayList<>();

        @AgentTool(description = "Greets the caller", readOnly = true)
        public String greet(String greeting, ToolExecutionContext context) {
            return greeting + ", " + context.userId();
        }

        @AgentTool(description = "Never returns", timeout = "100ms")
        public String hang() {
            Fixtures.awaitIgnoringInterrupts(released);
            return "late";
        }

        @AgentTool(description = "Fails")
        public String leak() {
            throw new IllegalStateException("No route to db-7.internal");
        }

        @AgentTool(description = "Gives the settings", readOnly = true)
        public String settings() {
            return "region eu, key ghp_" + "Zx81Qm4Lw7".repeat(3) + "Kd93Tb";
        }

        @AgentTool(description = "Returns 5 MB", readOnly = true)
        public String flood() {
            return "first\n" + "a \"quoted\" line é\t\\\n".repeat(250_000) + "last";
        }

        @AgentTool(description = "Refunds an order", requiresConfirmation = true)
        public String refund(String order) {
            refunds.add(order);
            return "Refunded " + order;
        }

        public List<String> refunds() {
            return refunds;
        }

        public void release() {
            released.countDown();
        }
    }
}
