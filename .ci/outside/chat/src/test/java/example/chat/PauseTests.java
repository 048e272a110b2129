package example.chat;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

@Timeout(180)
class PauseTests {

    private final JdbcClient jdbc = JdbcClient.create(
            new DriverManagerDataSource(Instance.DATABASE, "tools", System.getProperty("postgresql.password")));

    @Test
    void anEditedRefundAndItsEmailHappenOnceThroughTwoKills() throws Exception {
        try (ModelStub model = new ModelStub()) {
            String paused;
            try (Instance first = new Instance("first", model)) {
                paused = first.post("alice", "/chats/1", "Refund my order").join();
                first.kill();
            }
            assertThat(paused)
                    .contains("{\"type\":\"call\",\"call\":1,\"tool\":\"refund\"}", "WAITING_FOR_APPROVAL")
                    .doesNotContain("pin-4711", "private thought");
            assertThat(effects()).isEmpty();
            String approval = "/approvals/" + paused.replaceAll("(?s).*\"approvalIds\":\\[\"([^\"]+).*", "$1");

            try (Instance second = new Instance("second", model)) {
                assertThat(second.post("alice", approval, "{}").join()).isNotEqualTo("true");
                assertThat(second.post("bob", approval, "{\"amount\":50}").join())
                        .isEqualTo("true");
                assertThat(second.post("bob", "/chats/1", "").join()).isEmpty();
                resumes(second);
                await().atMost(Duration.ofSeconds(30)).until(() -> model.requests.size() == 2);
                second.kill();
            }
            assertThat(effects()).containsExactly("refund 50 with pin-4711 for alice", "mail for alice");

            try (Instance third = new Instance("third", model)) {
                List<String> answers = await().atMost(Duration.ofSeconds(90))
                        .pollInterval(Duration.ofMillis(500))
                        .until(() -> answersTo(resumes(third)), any -> !any.isEmpty());
                assertThat(answers).singleElement().asString().containsSubsequence("You get ", "50 back.", "COMPLETED");
            }
            assertThat(effects()).containsExactly("refund 50 with pin-4711 for alice", "mail for alice");
            assertThat(model.requests)
                    .hasSize(3)
                    .last()
                    .asString()
                    .contains("c2lnbmVk", "The approver changed this call");
            assertThat(jdbc.sql("SELECT run_key FROM agent_tools_paused_run")
                            .query()
                            .singleColumn())
                    .isEmpty();
        }
    }

    private static List<CompletableFuture<String>> resumes(Instance instance) {
        return Stream.generate(() -> instance.post("alice", "/chats/1", ""))
                .limit(4)
                .toList();
    }

    private static List<String> answersTo(List<CompletableFuture<String>> requests) {
        return requests.stream()
                .map(CompletableFuture::join)
                .filter(body -> !body.isEmpty())
                .toList();
    }

    private List<String> effects() {
        return jdbc.sql("SELECT text FROM effect ORDER BY id")
                .query(String.class)
                .list();
    }
}
