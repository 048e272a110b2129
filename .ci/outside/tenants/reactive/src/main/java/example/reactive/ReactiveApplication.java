package example.reactive;

import io.micrometer.context.ContextRegistry;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.security.core.userdetails.ReactiveUserDetailsService;
import org.springframework.security.core.userdetails.User;
import org.springframework.web.server.WebFilter;
import reactor.core.publisher.Mono;

/** WebFlux and R2DBC, with the user and the tenant in the Reactor context. */
@SpringBootApplication
public class ReactiveApplication {

    private static final ThreadLocal<String> TENANT = new ThreadLocal<>();

    static {
        ContextRegistry.getInstance().registerThreadLocalAccessor("tenantId", TENANT);
    }

    public static void main(String[] args) {
        SpringApplication.run(ReactiveApplication.class, args);
    }

    /** Any name signs in, with itself as the password. */
    @Bean
    ReactiveUserDetailsService users() {
        return name -> Mono.just(User.withUsername(name)
                .password("{noop}" + name)
                .authorities(name + "-desk")
                .build());
    }

    @Bean
    WebFilter tenantFilter() {
        return (exchange, chain) -> chain.filter(exchange)
                .contextWrite(context -> context.put(
                        "tenantId", exchange.getRequest().getHeaders().getFirst("X-Branch")));
    }
}
