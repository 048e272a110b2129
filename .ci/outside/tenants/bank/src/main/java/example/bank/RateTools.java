package example.bank;

import dev.agenttools.AgentTool;
import dev.agenttools.ToolFailureClassifier;
import dev.agenttools.ToolFailureClassifier.Classification;
import dev.agenttools.ToolFailureClassifier.Kind;
import java.time.Duration;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.web.client.RestClient;
import org.springframework.web.reactive.function.client.WebClient;
import org.springframework.web.service.registry.ImportHttpServices;
import reactor.core.publisher.Mono;

/** Tools on the back end, with no code for its failures. */
@Configuration
@ImportHttpServices(Rates.class)
class RateTools {

    private final RestClient rest;
    private final WebClient web;

    RateTools(
            RestClient.Builder rest,
            WebClient.Builder web,
            @Value("${spring.http.serviceclient.default.base-url}") String url) {
        this.rest = rest.baseUrl(url).build();
        this.web = web.baseUrl(url).build();
    }

    @AgentTool(description = "Asks for a rate through RestClient", readOnly = true)
    public Rates.Rate restRate(String code) {
        return rest.get().uri("/rates?code={code}", code).retrieve().body(Rates.Rate.class);
    }

    @AgentTool(description = "Asks for a rate through WebClient", readOnly = true)
    public Mono<Rates.Rate> webRate(String code) {
        return web.get().uri("/rates?code={code}", code).retrieve().bodyToMono(Rates.Rate.class);
    }

    @AgentTool(description = "Asks for a quote outside trading hours", readOnly = true)
    public Rates.Rate quote() {
        throw new MarketClosedException();
    }

    @Bean
    static ToolFailureClassifier closedMarket() {
        return failure -> failure instanceof MarketClosedException
                ? new Classification(Kind.UNAVAILABLE, Duration.ofHours(8))
                : null;
    }

    static class MarketClosedException extends RuntimeException {}
}
