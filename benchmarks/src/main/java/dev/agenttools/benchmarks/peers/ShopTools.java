package dev.agenttools.benchmarks.peers;

import dev.agenttools.AgentTool;
import dev.agenttools.benchmarks.support.Orders.Order;
import dev.agenttools.benchmarks.support.Orders.Receipt;
import dev.agenttools.benchmarks.support.Texts;
import java.lang.reflect.Type;
import org.jspecify.annotations.Nullable;
import org.springframework.ai.tool.annotation.Tool;
import org.springframework.ai.tool.execution.ToolCallResultConverter;

/** The same methods for all three libraries. They do next to nothing, so that the library is what is timed. */
public class ShopTools {

    static final String LOG = Texts.log(12_000);

    @AgentTool(description = "Forecast the weather", readOnly = true)
    @Tool(description = "Forecast the weather")
    @dev.langchain4j.agent.tool.Tool("Forecast the weather")
    public String forecast(String city, int days, boolean metric) {
        return city + " stays dry for " + days + (metric ? " days at 18 C" : " days at 64 F");
    }

    @AgentTool(description = "Price an order", readOnly = true)
    @Tool(description = "Price an order")
    @dev.langchain4j.agent.tool.Tool("Price an order")
    public Receipt quote(Order order) {
        return order.receipt();
    }

    @AgentTool(description = "Read a service's log", readOnly = true)
    @Tool(description = "Read a service's log", resultConverter = AsItIs.class)
    @dev.langchain4j.agent.tool.Tool("Read a service's log")
    public String logs(String service) {
        return LOG;
    }

    /** Spares Spring AI the quoting of text, which the others do not do either. */
    public static final class AsItIs implements ToolCallResultConverter {
        @Override
        public String convert(@Nullable Object result, @Nullable Type returnType) {
            return String.valueOf(result);
        }
    }
}
