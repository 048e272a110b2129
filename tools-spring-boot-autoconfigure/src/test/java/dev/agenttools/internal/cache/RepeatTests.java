package dev.agenttools.internal.cache;

import static dev.agenttools.ToolErrorCode.EXECUTION_ERROR;
import static dev.agenttools.support.Fixtures.content;
import static dev.agenttools.support.Fixtures.failure;
import static dev.agenttools.support.Fixtures.runner;
import static dev.agenttools.support.Fixtures.tools;
import static dev.agenttools.support.Fixtures.user;
import static org.assertj.core.api.Assertions.assertThat;

import dev.agenttools.AgentTool;
import dev.agenttools.ToolRegistry;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

/** What must run again although it is cached, and what must not although it is retried. */
class RepeatTests {

    private final ApplicationContextRunner runner =
            runner(Shop.class).withPropertyValues("agent.tools.toolsets.shop.cache-ttl=5m");

    @Test
    void toolsetsCacheSkipsNoIdempotentWrite() {
        runner.run(context -> assertThat(Stream.of("open", "closed", "open"))
                .allMatch(status -> tools(context)
                                .call("setStatus", "{\"status\":\"" + status + "\"}", user("u"))
                                .attempts()
                        == 1));
    }

    @Test
    void cachedWriteRunsAgainOnceAnotherMayHaveUndoneIt() {
        runner.withPropertyValues("agent.tools.overrides.setStatus.cache-ttl=5m")
                .run(context -> assertThat(Stream.of("open", "open", "closed", "open")
                                .map(status -> tools(context)
                                        .call("setStatus", "{\"status\":\"" + status + "\"}", user("u"))
                                        .attempts()))
                        .containsExactly(1, 0, 1, 1));
    }

    @Test
    void resultIsNotReusedForOtherPermissionsOrAttributes() {
        runner.run(context -> assertThat(Stream.of(
                                user("u", "hr"),
                                user("u", "hr"),
                                user("u"),
                                user("u").toBuilder().attribute("account B").build())
                        .map(caller -> tools(context).call("salary", "", caller).attempts()))
                .containsExactly(1, 0, 1, 1));
    }

    @Test
    void valueThatCannotBeWrittenIsNotKept() {
        runner.run(context -> {
            failure(tools(context).call("reading", "", user("u")), EXECUTION_ERROR);
            assertThat(content(tools(context).call("reading", "", user("u")))).isEqualTo("{\"run\":2}");
            assertThat(tools(context).call("reading", "", user("u")).attempts()).isZero();
        });
    }

    @Test
    void cycleIsNotRetriedAtEachLevel() {
        runner.run(context -> {
            failure(tools(context).call("cycle", ""), EXECUTION_ERROR);
            assertThat(context.getBean(Shop.class).runs()).isEqualTo(8);
        });
    }

    record Reading(int run) {
        @Override
        public int run() {
            if (run == 1) {
                throw new IllegalStateException();
            }
            return run;
        }
    }

    static class Shop {
        private final AtomicInteger runs = new AtomicInteger();
        private final ToolRegistry tools;

        Shop(ToolRegistry tools) {
            this.tools = tools;
        }

        int runs() {
            return runs.get();
        }

        @AgentTool(description = "d", idempotent = true)
        public void setStatus(String status) {}

        @AgentTool(description = "d", readOnly = true)
        public void salary() {}

        @AgentTool(description = "d", readOnly = true)
        public Reading reading() {
            return new Reading(runs.incrementAndGet());
        }

        @AgentTool(description = "d", readOnly = true)
        public void cycle() {
            runs.incrementAndGet();
            throw new IllegalStateException(tools.call("cycle", "").content());
        }
    }
}
