package example.bank;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class BackEndTests extends RunningBank {

    private static final List<String> CLIENTS = List.of("restRate", "webRate", "declaredRate");
    private static final String USD = "{'code':'USD'}";

    @ParameterizedTest
    @CsvSource({"400, invalid, 1", "401, refused, 1", "404, not_found, 1", "503, busy, 3"})
    void onlyATransientStatusIsRetriedAndTheModelReadsItsClass(String status, String reason, int requests) {
        for (String tool : CLIENTS) {
            RATES.willAnswer(status);
            assertThat(alice().call(tool, USD)).contains(reason(reason)).doesNotContain(RatesStub.INTERNALS);
            assertThat(RATES.requests()).as(tool).isEqualTo(requests);
        }
    }

    @Test
    void longRetryAfterIsPassedOn() {
        for (String tool : CLIENTS) {
            RATES.willAnswer("429 after 20");
            assertThat(alice().call(tool, USD)).contains(reason("busy"), "\"retry_after_seconds\":20");
            assertThat(RATES.requests()).as(tool).isOne();
        }
    }

    @Test
    void shortRetryAfterIsWaitedOut() {
        RATES.willAnswer("429 after 1", "200");
        long start = System.nanoTime();

        assertThat(alice().call("restRate", USD)).isEqualTo("{\"currency\":\"USD\",\"value\":1.5}");
        assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThanOrEqualTo(Duration.ofSeconds(1));
    }

    @Test
    void methodOfAnHttpInterfaceHasItsDefaultAndGivesTheBodyAlone() {
        RATES.willAnswer("200");
        assertThat(alice().call("declaredRate", "{}")).isEqualTo("{\"currency\":\"EUR\",\"value\":1.5}");
    }

    @Test
    void applicationsOwnRuleApplies() {
        assertThat(alice().call("quote", "{}")).contains(reason("unavailable"), "\"retry_after_seconds\":28800");
    }

    @Test
    void missingRowIsNotFound() {
        assertThat(alice().call("customer", "{'number':'C-9'}")).contains(reason("not_found"));
        assertThat(alice().call("settledBalance", "{'id':9}")).contains(reason("not_found"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"openAccount", "persistAccount"})
    void duplicateIsAConflictWithoutTheDatabasesText(String tool) {
        assertThat(alice().call(tool, "{'id':9,'number':'C-1'}"))
                .contains(reason("conflict"))
                .doesNotContain("customer_");
    }

    @Test
    void lockedRowIsBusy() throws SQLException {
        try (Connection other = database.getConnection()) {
            other.setAutoCommit(false);
            other.createStatement().execute("select 1 from customer where id = 3 for update");
            assertThat(alice().call("settledBalance", "{'id':3}")).contains(reason("busy"));
        }
    }

    private static String reason(String reason) {
        return "\"reason\":\"" + reason + "\"";
    }
}
