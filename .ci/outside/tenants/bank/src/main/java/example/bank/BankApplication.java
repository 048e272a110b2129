package example.bank;

import dev.agenttools.ToolContextResolver;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.security.config.Customizer;
import org.springframework.security.config.annotation.method.configuration.EnableMethodSecurity;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.core.userdetails.User;
import org.springframework.security.core.userdetails.UserDetailsService;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.web.context.request.RequestContextHolder;
import org.springframework.web.context.request.ServletRequestAttributes;

/** A bank with branches as tenants: Spring MVC, Hibernate on PostgreSQL and Spring Security, on Boot's defaults. */
@SpringBootApplication
@EnableMethodSecurity
public class BankApplication {

    public static void main(String[] args) {
        SpringApplication.run(BankApplication.class, args);
    }

    @Bean
    SecurityFilterChain security(HttpSecurity http) {
        return http.authorizeHttpRequests(requests -> requests.anyRequest().authenticated())
                .httpBasic(Customizer.withDefaults())
                .csrf(csrf -> csrf.disable())
                .build();
    }

    /** Any name signs in, with itself as the password, and may work in any branch. */
    @Bean
    UserDetailsService users() {
        return name -> User.withUsername(name).password("{noop}" + name).build();
    }

    @Bean
    ToolContextResolver conversationOfTheRequest() {
        return context -> RequestContextHolder.getRequestAttributes() instanceof ServletRequestAttributes request
                ? context.toBuilder()
                        .conversationId(request.getRequest().getHeader("X-Conversation"))
                        .build()
                : context;
    }
}
