package dev.agenttools.benchmarks.peers;

import dev.agenttools.ToolRegistry;
import dev.agenttools.benchmarks.support.Application;
import dev.agenttools.benchmarks.support.Expect;
import dev.langchain4j.agent.tool.ToolExecutionRequest;
import dev.langchain4j.invocation.InvocationContext;
import dev.langchain4j.service.tool.DefaultToolExecutor;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.util.Arrays;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;
import org.springframework.ai.support.ToolCallbacks;
import org.springframework.ai.tool.ToolCallback;
import org.springframework.context.ConfigurableApplicationContext;

/** One call from JSON text to the model's text, through this library and through its peers. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@Fork(
        value = 1,
        jvmArgsAppend = {"-Xms512m", "-Xmx512m", "-XX:+UseG1GC"})
@Warmup(iterations = 6, time = 1)
@Measurement(iterations = 4, time = 1)
@SuppressWarnings("NullAway.Init")
public class PeerBenchmark {

    @Param
    public Load load;

    @Param
    public Stack stack;

    private UnaryOperator<String> tool;
    private AutoCloseable resources = () -> {};

    @Setup
    public void prepare() {
        tool = switch (stack) {
            case OURS -> ours("hard", true);
            case OURS_INTERRUPT -> ours("interrupt", true);
            case OURS_INTERRUPT_UNTIMED -> ours("interrupt", false);
            case SPRING_AI -> callback()::call;
            case SPRING_AI_GUARDED -> guarded(callback()::call, false);
            case LANGCHAIN4J -> langChain4j();
            case LANGCHAIN4J_GUARDED -> guarded(langChain4j(), false);
            case LANGCHAIN4J_GUARDED_KEYWORDS -> guarded(langChain4j(), true);
        };
        load.check(call());
        if (stack != Stack.SPRING_AI && stack != Stack.LANGCHAIN4J) {
            Expect.contains(tool.apply("{}"), "invalid_arguments");
        }
    }

    @Benchmark
    public String call() {
        return tool.apply(load.arguments);
    }

    @TearDown
    public void close() throws Exception {
        resources.close();
    }

    private UnaryOperator<String> ours(String timeoutMode, boolean timed) {
        Application application =
                Application.withTools().beans(ShopTools.class).properties("agent.tools.timeout-mode=" + timeoutMode);
        ConfigurableApplicationContext context = (timed ? application.metrics() : application).start();
        resources = context;
        ToolRegistry tools = context.getBean(ToolRegistry.class);
        if (timed) {
            tools.call(load.tool, load.arguments);
            Timer timer = context.getBean(MeterRegistry.class)
                    .get("gen_ai.execute_tool.duration")
                    .timer();
            Expect.that(timer.count() == 1, "calls are timed");
        }
        return arguments -> tools.call(load.tool, arguments).content();
    }

    private ToolCallback callback() {
        return Arrays.stream(ToolCallbacks.from(new ShopTools()))
                .filter(callback -> callback.getToolDefinition().name().equals(load.tool))
                .findFirst()
                .orElseThrow();
    }

    private UnaryOperator<String> langChain4j() {
        var request = ToolExecutionRequest.builder()
                .name(load.tool)
                .arguments(load.arguments)
                .build();
        var executor = new DefaultToolExecutor(new ShopTools(), request);
        var context = InvocationContext.builder().build();
        // The request is the model client's work, so it is built outside the measurement.
        return arguments -> executor.executeWithContext(request, context).resultText();
    }

    private UnaryOperator<String> guarded(UnaryOperator<String> bare, boolean checksKeywords) {
        AssembledGuards guards = new AssembledGuards(checksKeywords);
        resources = guards;
        return guards.around(bare, callback().getToolDefinition().inputSchema());
    }

    /** What stands between the text and the method. */
    public enum Stack {
        OURS,
        OURS_INTERRUPT,
        OURS_INTERRUPT_UNTIMED,
        SPRING_AI,
        SPRING_AI_GUARDED,
        LANGCHAIN4J,
        LANGCHAIN4J_GUARDED,
        LANGCHAIN4J_GUARDED_KEYWORDS
    }
}
