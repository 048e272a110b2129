package dev.agenttools.benchmarks.peers;

import dev.agenttools.benchmarks.support.Expect;
import dev.agenttools.benchmarks.support.Orders;
import tools.jackson.databind.json.JsonMapper;

/** One call, and the answer that it must get. */
public enum Load {
    SCALARS("forecast", "{\"city\":\"Oslo\",\"days\":3,\"metric\":true}", "Oslo stays dry for 3 days at 18 C"),
    NESTED("quote", Orders.arguments(4), "{\"city\":\"Bergen\",\"items\":8}"),
    LARGE("quote", Orders.arguments(475), "{\"city\":\"Bergen\",\"items\":950}"),
    LOG("logs", "{\"service\":\"shop\"}", ShopTools.LOG);

    final String tool;
    final String arguments;
    private final String expected;

    Load(String tool, String arguments, String expected) {
        this.tool = tool;
        this.arguments = arguments;
        this.expected = expected;
    }

    /** Spring AI sends text as a JSON string, and LangChain4j may indent an object. */
    void check(String answer) {
        JsonMapper json = JsonMapper.shared();
        String plain = answer;
        if (answer.startsWith("\"")) {
            plain = json.readValue(answer, String.class);
        } else if (answer.startsWith("{")) {
            plain = json.readTree(answer).toString();
        }
        Expect.that(plain.equals(expected), this + " is answered rightly, not with " + answer);
    }
}
