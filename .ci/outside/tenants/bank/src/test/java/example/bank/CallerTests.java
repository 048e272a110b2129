package example.bank;

import static org.assertj.core.api.Assertions.assertThat;

import com.jayway.jsonpath.JsonPath;
import dev.agenttools.AgentTool;
import dev.agenttools.autoconfigure.AgentToolsAutoConfiguration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.web.bind.annotation.RequestHeader;

class CallerTests extends RunningBank {

    @Test
    void userIsInjectedAndAModelCannotNameAnother() {
        assertThat(alice().get("/tools/myStatements")).doesNotContain("user");
        assertThat(alice().call("myStatements", "{}")).isEqualTo("[\"Nora in June\",\"Nora in May\"]");
        assertThat(clerk("bob", "north").call("myStatements", "{}")).isEqualTo("[\"Nils in May\"]");
        assertThat(alice().call("myStatements", "{'user':'bob'}")).contains("invalid_arguments");
    }

    @Test
    void parameterFromTheRequestStopsStartUp() {
        class HeaderTools {
            @AgentTool(description = "Reads a header")
            public void read(@RequestHeader("X-Branch") String branch) {}
        }
        new ApplicationContextRunner()
                .withConfiguration(AutoConfigurations.of(AgentToolsAutoConfiguration.class))
                .withBean(HeaderTools.class, () -> new HeaderTools())
                .run(context -> assertThat(context).getFailure().hasMessageContaining("@RequestHeader"));
    }

    @ParameterizedTest
    @CsvSource({"alice, north", "bob, south"})
    void everyRouteKnowsTheUserTheTenantAndWhatTheResolverAdds(String user, String branch) {
        Clerk clerk = clerk(user, branch);
        String expected = user + " at " + branch + " in " + conversation;

        assertThat(clerk.call("whoAmI", "{}")).isEqualTo(expected);
        assertThat(clerk.get("/me")).isEqualTo(expected);
        assertThat(clerk.callOverMcp("whoAmI", Map.of())).isEqualTo(expected);
        assertThat(chat(clerk, "call", "whoAmI")).contains(expected);
        assertThat(chat(clerk, "stream", "whoAmI")).contains(expected);
    }

    @Test
    void userOfTwoTenantsGetsEachOnesCachedCustomer() {
        Map.of("north", "Nora", "south", "Sofia").forEach((branch, name) -> {
            Clerk alice = clerk("alice", branch);
            assertThat(alice.call("customerName", "{'number':'C-1'}")).isEqualTo(name);
            assertThat(alice.get("/customers/C-1/name")).isEqualTo(name);
            assertThat(alice.callOverMcp("customerName", Map.of("number", "C-1")))
                    .isEqualTo(name);
        });
    }

    @Test
    void approvalRunsOnlyInTheTenantThatAskedForIt() {
        String credit = "{'number':'C-1','amount':500}";
        String id = JsonPath.read(alice().call("credit", credit), "$.approval_id");
        assertThat(alice().post("/approvals/" + id, "{}")).isEqualTo("true");

        assertThat(clerk("alice", "south").call("credit", credit))
                .contains("confirmation_required")
                .doesNotContain(id);
        assertThat(alice().call("credit", credit)).isEqualTo("500");
        assertThat(number("select balance from customer where name = 'Nora'")).isEqualTo(500);
        assertThat(number("select balance from customer where name = 'Sofia'")).isZero();
    }

    @ParameterizedTest
    @ValueSource(strings = {"call", "stream"})
    void toolSeesTheRequestScopedBeanOfTheChat(String mode) {
        assertThat(chat(alice(), mode, "topic")).isEqualTo("\"mortgages\"");
    }
}
