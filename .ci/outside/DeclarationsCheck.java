package example;

import dev.agenttools.AgentTool;
import dev.agenttools.ToolRegistry;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.List;
import lombok.AllArgsConstructor;
import lombok.Builder;
import lombok.Data;
import lombok.NoArgsConstructor;
import lombok.Singular;
import lombok.Value;
import lombok.extern.jackson.Jacksonized;
import org.springframework.stereotype.Component;

/** Binds the classes that Lombok generates, beside Spring AI and the Swagger annotations that it brings. */
@Component
class DeclarationsCheck implements Application.Check {

    private final ToolRegistry tools;

    DeclarationsCheck(ToolRegistry tools) {
        this.tools = tools;
    }

    @Data
    @Builder
    @NoArgsConstructor
    @AllArgsConstructor
    public static class Page {
        private String query;

        @Builder.Default
        @Schema(maximum = "100")
        private int size = 20;

        @Builder.Default
        private boolean isExact = true;
    }

    @Value
    @Builder
    @Jacksonized
    public static class Filter {
        String city;

        @Builder.Default
        int radius = 5;

        @Singular
        List<String> tags;
    }

    @AgentTool(description = "Search")
    public String search(Page page, Filter filter) {
        return page + " " + filter;
    }

    @Override
    public void run() {
        String defaults =
                tools.call("search", "{page: {query: a}, filter: {city: b}}").content();
        Application.expect(defaults, "Page(query=a, size=20, isExact=true)");
        Application.expect(defaults, "Filter(city=b, radius=5, tags=[])");
        String given = tools.call("search", "{page: {query: a, exact: false}, filter: {city: b, tags: [c]}}")
                .content();
        Application.expect(given, "isExact=false");
        Application.expect(given, "tags=[c]");
        Application.expect(
                tools.call("search", "{page: {query: a, size: 150}, filter: {city: b}}")
                        .content(),
                "page.size: ");
    }
}
