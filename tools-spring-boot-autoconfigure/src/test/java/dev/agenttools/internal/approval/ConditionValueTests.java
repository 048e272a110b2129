package dev.agenttools.internal.approval;

import static dev.agenttools.ToolErrorCode.CONFIRMATION_DENIED;
import static dev.agenttools.support.Fixtures.content;
import static dev.agenttools.support.Fixtures.failure;
import static dev.agenttools.support.Fixtures.mistake;
import static dev.agenttools.support.Fixtures.runner;
import static dev.agenttools.support.Fixtures.tools;
import static org.assertj.core.api.Assertions.assertThat;

import dev.agenttools.AgentTool;
import dev.agenttools.ConfirmationHandler;
import java.util.Currency;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;

/** A condition sees each kind of argument as its author would spell it. */
class ConditionValueTests {

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '`', textBlock = """
            order?.limit == 5                   ; "order":{"limit":4}     ; "order":{"limit":5}
            currency == 'USD'                   ; "currency":"EUR"        ; "currency":"USD"
            sizes.contains(3)                   ; "sizes":[1,2]           ; "sizes":[1,3]
            prices['GOLD'] > 9                  ; "prices":{"GOLD":9}     ; "prices":{"GOLD":10}
            order != null && order.limit == 5   ; "sizes":[]              ; "order":{"limit":5}
            """)
    void conditionReadsOptionalsArraysMapsAndCodes(String condition, String passes, String needsConfirmation) {
        confirmedWhen(condition).run(context -> {
            content(tools(context).call("buy", "{" + passes + "}"));
            failure(tools(context).call("buy", "{" + needsConfirmation + "}"), CONFIRMATION_DENIED);
        });
    }

    @Test
    void misspeltArgumentBeforeADotStopsStartUp() {
        confirmedWhen("ordr.limit > 5")
                .run(context -> assertThat(mistake(context)).contains("names 'ordr'"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"order.note", "order.note.substring(99) == 'x'"})
    @ExtendWith(OutputCaptureExtension.class)
    void conditionWithoutAnAnswerIsLoggedOnceAndQuotesNoArgument(String condition, CapturedOutput log) {
        confirmedWhen(condition).run(context -> {
            for (int i = 0; i < 3; i++) {
                failure(tools(context).call("buy", "{\"order\":{\"note\":\"private\"}}"), CONFIRMATION_DENIED);
            }
            assertThat(log.getAll())
                    .containsOnlyOnce("buy.confirm-when could not be evaluated")
                    .doesNotContain("private");
        });
    }

    private static ApplicationContextRunner confirmedWhen(String condition) {
        return runner(Shop.class)
                .withBean(ConfirmationHandler.class, () -> request -> false)
                .withPropertyValues("agent.tools.overrides.buy.confirm-when=" + condition);
    }

    enum Metal {
        GOLD,
        SILVER
    }

    record Order(Optional<Integer> limit, @Nullable String note) {}

    static class Shop {

        @AgentTool(description = "Buy")
        public void buy(
                @Nullable Order order,
                @Nullable Currency currency,
                int @Nullable [] sizes,
                @Nullable Map<Metal, Integer> prices) {}
    }
}
