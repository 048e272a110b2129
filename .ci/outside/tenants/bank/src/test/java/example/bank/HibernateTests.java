package example.bank;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HibernateTests extends RunningBank {

    private static final String NORA =
            "{\"adviser\":\"alice\",\"name\":\"Nora\",\"statements\":[\"Nora in June\",\"Nora in May\"]}";
    private static final String SLEEPING = "select count(*) from pg_stat_activity where wait_event = 'PgSleep'";

    @Test
    void lazyReadWorksInATool() {
        assertThat(alice().call("countStatements", "{'number':'C-1'}")).isEqualTo("2");
        assertThat(clerk("alice", "south").get("/customers/C-1/count")).isEqualTo("1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"customer", "customerInTransaction"})
    void entityIsRenderedWithItsLazyRelation(String tool) {
        assertThat(alice().call(tool, "{'number':'C-1'}")).isEqualTo(NORA);
    }

    @Test
    void lazyRelationIsRenderedOnEveryRoute() {
        assertThat(alice().callOverMcp("customer", Map.of("number", "C-1"))).isEqualTo(NORA);
        assertThat(chat(alice(), "call", "myCustomers")).isEqualTo("[" + NORA + "]");
        assertThat(chat(alice(), "stream", "myCustomers")).isEqualTo("[" + NORA + "]");
    }

    @Test
    void lazyProxyIsRenderedAsItsEntity() {
        assertThat(alice().call("statement", "{'id':1}")).isEqualTo("{\"customer\":" + NORA + "}");
    }

    @Test
    void endpointThatIsOrCallsAToolStillAnswers() {
        assertThat(alice().get("/customers?no=C-1")).isEqualTo(NORA);
        assertThat(alice().get("/customers/C-1")).isEqualTo(NORA);
    }

    @Test
    void endpointAsAToolGivesItsBodyOrItsStatus() {
        assertThat(alice().call("lookUp", "{}")).isEqualTo(NORA);
        assertThat(alice().call("lookUp", "{'no':'C-9'}")).contains("\"reason\":\"not_found\"");
    }

    @Test
    void postFilterComesBeforeRendering() {
        assertThat(alice().call("myCustomers", "{}")).isEqualTo("[" + NORA + "]");
    }

    @Test
    void timedOutAttemptDoesNotShareItsSessionWithTheCaller() {
        assertThat(alice().get("/probes/timeout"))
                .contains("\"timedOut\":true", "\"shared\":false", "\"statements\":2");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void tenRequestsThatHoldThePoolCanEachCallATransactionalTool(boolean direct) {
        String balance = "select balance from customer where name = 'Nils'";
        int before = number(balance);
        List<CompletableFuture<String>> answers = together(10, () -> alice().get("/probes/interest?direct=" + direct));

        assertThat(answers).extracting(CompletableFuture::join).containsOnly("1 [Nils in May]");
        assertThat(number(balance)).isEqualTo(before + 10);
    }

    @ParameterizedTest
    @ValueSource(strings = {"jdbcReport", "jpaReport", "transactionalReport"})
    void timeoutEndsTheStatementAndRetriesDoNotPileUp(String tool) {
        List<CompletableFuture<String>> answers = together(4, () -> alice().call(tool, "{}"));
        List<Integer> sleeping = new ArrayList<>();
        await().atMost(Duration.ofSeconds(20)).until(() -> {
            sleeping.add(number(SLEEPING));
            assertThat(alice().get("/customers/C-1/count")).isEqualTo("2");
            return answers.stream().allMatch(CompletableFuture::isDone);
        });

        assertThat(answers).extracting(CompletableFuture::join).allMatch(answer -> answer.contains("timeout_error"));
        // One for each call, and the lone straggler that a retry may overtake.
        assertThat(Collections.max(sleeping)).isBetween(1, 5);
        // Left alone, each statement would sleep for twenty seconds more.
        await().atMost(Duration.ofSeconds(5)).until(() -> number(SLEEPING) == 0);
    }

    private static List<CompletableFuture<String>> together(int count, Supplier<String> request) {
        return Stream.generate(() -> CompletableFuture.supplyAsync(request, task -> new Thread(task).start()))
                .limit(count)
                .toList();
    }
}
