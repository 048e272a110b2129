package example.chat;

import dev.agenttools.springai.PausedRuns;
import dev.agenttools.springai.ToolLoop;
import org.springframework.ai.anthropic.AnthropicChatModel;
import org.springframework.ai.anthropic.AnthropicChatOptions;
import org.springframework.ai.chat.model.ChatModel;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.security.config.Customizer;
import org.springframework.security.config.annotation.method.configuration.EnableMethodSecurity;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.core.userdetails.User;
import org.springframework.security.core.userdetails.UserDetailsService;
import org.springframework.security.provisioning.InMemoryUserDetailsManager;
import org.springframework.security.web.SecurityFilterChain;

@SpringBootApplication
@EnableMethodSecurity
class ChatApplication {

    public static void main(String[] arguments) {
        SpringApplication.run(ChatApplication.class, arguments);
    }

    @Bean
    ToolLoop loop(ChatModel model, PausedRuns pausedRuns) {
        return ToolLoop.builder(model).pausedRuns(pausedRuns).build();
    }

    @Bean
    ChatModel model(@Value("${chat.model-url}") String url) {
        return AnthropicChatModel.builder()
                .options(AnthropicChatOptions.builder()
                        .baseUrl(url)
                        .apiKey("unused")
                        .maxRetries(0)
                        .model("stub")
                        .build())
                .build();
    }

    @Bean
    UserDetailsService users(@Value("${chat.password}") String password) {
        return new InMemoryUserDetailsManager(
                User.withUsername("alice")
                        .password("{noop}" + password)
                        .roles("CUSTOMER")
                        .build(),
                User.withUsername("bob")
                        .password("{noop}" + password)
                        .roles("APPROVER")
                        .build());
    }

    /** Its clients are programs, which send no cookies. */
    @Bean
    SecurityFilterChain security(HttpSecurity http) {
        return http.authorizeHttpRequests(requests -> requests.anyRequest().authenticated())
                .httpBasic(Customizer.withDefaults())
                .csrf(csrf -> csrf.disable())
                .build();
    }
}
