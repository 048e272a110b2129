package example;

import dev.agenttools.AgentTool;
import dev.agenttools.ToolArg;
import dev.agenttools.ToolDefinition;
import dev.agenttools.ToolRegistry;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.stereotype.Component;

/** Calls its own tools, runs each further {@link Check}, and exits with a failure if anything is amiss. */
@SpringBootApplication
public class Application {

    public static void main(String[] args) throws Exception {
        try (ConfigurableApplicationContext context = SpringApplication.run(Application.class, args)) {
            ToolRegistry tools = context.getBean(ToolRegistry.class);
            expect(
                    tools.call("quote", "{'lines': [{'sku': 'a', 'price': '2.50'}], 'day': 'January 5, 2030'}")
                            .content(),
                    "{\"day\":\"2030-01-05\",\"total\":5.00}");
            expect(
                    tools.call("quote", "{\"lines\":[],\"day\":\"2030-01-05\",\"times\":2.5}")
                            .content(),
                    "invalid_arguments");
            expect(tools.call("hang", "").content(), "timed out after 0.2 seconds");
            expect(tools.call("fail", "").content(), "internal error");
            expect(tools.call("raw", "{\"n\":\"4\"}").content(), "{\"n\":4}");
            expect(tools.call("raw", "{\"n\":0}").content(), "invalid_arguments");
            String id = tools.call("log", "").artifactId().orElseThrow();
            expect(
                    tools.call("search_artifact", "{\"id\":\"" + id + "\",\"pattern\":\"line 5000 \"}")
                            .content(),
                    "line 5000 password=[REDACTED]");
            int checks = 0;
            for (Check check : context.getBeansOfType(Check.class).values()) {
                check.run();
                checks++;
            }
            for (Runnable check : context.getBeansOfType(Runnable.class).values()) {
                check.run();
                checks++;
            }
            System.out.println("Passed, with " + checks + " further checks");
        }
    }

    static void expect(String actual, String part) {
        if (!actual.contains(part)) {
            throw new AssertionError("Expected " + part + " in " + actual);
        }
    }

    @Bean
    ToolDefinition raw() {
        return ToolDefinition.builder("raw")
                .description("Echo")
                .parameters("{\"type\":\"object\",\"properties\":{\"n\":{\"type\":\"integer\",\"minimum\":1}}}")
                .handler((arguments, context) -> arguments)
                .build();
    }

    interface Check {
        void run() throws Exception;
    }

    record Line(String sku, BigDecimal price) {}

    record Quote(LocalDate day, BigDecimal total) {}

    @Component
    static class Tools {

        @AgentTool(description = "Quote", readOnly = true, cacheTtl = "1m")
        public Quote quote(List<Line> lines, LocalDate day, @ToolArg(defaultValue = "2") int times) {
            BigDecimal sum = lines.stream().map(Line::price).reduce(BigDecimal.ZERO, BigDecimal::add);
            return new Quote(day, sum.multiply(BigDecimal.valueOf(times)));
        }

        @AgentTool(description = "Hang")
        public void hang() throws InterruptedException {
            new CountDownLatch(1).await();
        }

        @AgentTool(description = "Fail", idempotent = true)
        public void fail() throws IOException {
            throw new IOException("on purpose");
        }

        @AgentTool(description = "Log")
        public Stream<String> log() {
            return IntStream.range(0, 10_000).mapToObj(i -> "line " + i + " password=" + Integer.toHexString(~i));
        }
    }
}
