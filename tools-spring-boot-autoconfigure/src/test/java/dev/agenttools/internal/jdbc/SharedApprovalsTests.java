package dev.agenttools.internal.jdbc;

import static dev.agenttools.ToolErrorCode.EXECUTION_ERROR;
import static dev.agenttools.ToolErrorCode.UNAVAILABLE;
import static dev.agenttools.support.Fixtures.content;
import static dev.agenttools.support.Fixtures.failure;
import static dev.agenttools.support.Fixtures.mistake;
import static dev.agenttools.support.Fixtures.tools;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.agenttools.internal.approval.ApprovalsContract;
import java.util.Base64;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

class SharedApprovalsTests extends ApprovalsContract {

    private static final String NO_KEY = "agent.tools.encryption-key=";

    @RegisterExtension
    final TestDatabase database = new TestDatabase();

    @Override
    protected ApplicationContextRunner application() {
        return database.application().withPropertyValues(key("a"), "agent.tools.jdbc.timeout=30s");
    }

    @Override
    protected void run(ApplicationContextRunner application, Instances test) {
        application.run(one -> application.run(two -> test.accept(one, two)));
    }

    @Test
    void tablesHoldNeitherTheOriginalSecretNorAChangedOne() {
        run(shop(), (one, two) -> {
            approvals(two).approveWithChanges(ask(one, "pay", PAY, ALICE), "{\"password\":\"swordfish9\"}", "bob");
            assertThat(stored()).contains("encrypted:").doesNotContain("hunter2x", "swordfish9", "\"7719");
        });
    }

    @Test
    void withoutAKeySecretsStillMatchAndOnlyCallsWithoutAnyCanBeEdited() {
        run(shop(NO_KEY), (one, two) -> {
            String id = ask(one, "pay", PAY, ALICE);
            assertThat(refusal(() -> approvals(two).approveWithChanges(id, "{\"amount\":1}", "bob"), EXECUTION_ERROR))
                    .contains("agent.tools.encryption-key");
            approvals(two).approve(id);
            ask(two, "pay", PAY.replace("7719", "7710"), ALICE);
            assertThat(stored()).doesNotContain("hunter2x", "\"7719");
            content(tools(two).call("pay", PAY, ALICE));

            String plain = ask(one, "refund", REFUND, ALICE);
            String secret = "{\"orderId\":\"password=swordfish9\"}";
            refusal(() -> approvals(two).approveWithChanges(plain, secret, "bob"), EXECUTION_ERROR);
            approvals(two).approveWithChanges(plain, "{\"amount\":50}", "bob");
            content(tools(one).call("refund", REFUND, ALICE));
            assertThat(runs).endsWith("A1 50");
        });
    }

    @Test
    void digestOfASecretDependsOnTheKeyAndAnyOtherDoesNot() {
        for (String key : new String[] {key("a"), key("b"), NO_KEY}) {
            shop(key).run(context -> {
                ask(context, "pay", PAY, ALICE);
                ask(context, "refund", REFUND, ALICE);
            });
        }
        assertThat(database.count("agent_tools_approval WHERE tool_name = 'pay'"))
                .isEqualTo(3);
        assertThat(database.count("agent_tools_approval WHERE tool_name = 'refund'"))
                .isOne();
    }

    @Test
    void instanceWithAnotherKeyRunsNeitherVersionOfAnEditedCall() {
        shop().run(context ->
                approvals(context).approveWithChanges(ask(context, "refund", REFUND, ALICE), "{\"amount\":50}", "bob"));
        shop(key("b"))
                .run(context -> assertThat(failure(tools(context).call("refund", REFUND, ALICE), UNAVAILABLE))
                        .contains("agent.tools.encryption-key"));
        shop().run(context -> content(tools(context).call("refund", REFUND, ALICE)));
        assertThat(runs).containsExactly("A1 50");
    }

    @Test
    void badKeyStopsStartUpWithoutBeingQuoted() {
        shop(NO_KEY + "c2hvcnQ=")
                .run(context -> assertThat(mistake(context))
                        .contains("5 bytes", "openssl rand")
                        .doesNotContain("c2hvcnQ"));
        shop(NO_KEY + "not a key!").run(context -> assertThat(mistake(context)).contains("Base64"));
    }

    /** Both tables as text, with what is merely encoded decoded. */
    private String stored() {
        String rows = database.jdbc()
                .sql("SELECT * FROM agent_tools_approval a LEFT JOIN agent_tools_approval_arguments b ON a.id = b.id")
                .query()
                .listOfRows()
                .toString();
        return Pattern.compile("(?<=plain:|encrypted:)[\\w+/=]+")
                .matcher(rows)
                .replaceAll(found ->
                        Matcher.quoteReplacement(new String(Base64.getDecoder().decode(found.group()), ISO_8859_1)));
    }

    private static String key(String letter) {
        return NO_KEY + Base64.getEncoder().encodeToString(letter.repeat(32).getBytes(ISO_8859_1));
    }
}
