package example.bank;

import io.micrometer.context.ContextRegistry;
import jakarta.servlet.Filter;
import jakarta.servlet.http.HttpServletRequest;
import java.util.Map;
import java.util.Objects;
import org.hibernate.cfg.AvailableSettings;
import org.hibernate.context.spi.CurrentTenantIdentifierResolver;
import org.springframework.boot.hibernate.autoconfigure.HibernatePropertiesCustomizer;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Takes the branch from a header, and makes it Hibernate's tenant. */
@Configuration
class Branches implements CurrentTenantIdentifierResolver<String>, HibernatePropertiesCustomizer {

    private static final ThreadLocal<String> CURRENT = new ThreadLocal<>();

    static {
        // The key does not say "tenant", so a call can learn its tenant only from Hibernate's resolver.
        ContextRegistry.getInstance().registerThreadLocalAccessor("branch", CURRENT);
    }

    @Bean
    Filter branchFilter() {
        return (request, response, chain) -> {
            CURRENT.set(((HttpServletRequest) request).getHeader("X-Branch"));
            try {
                chain.doFilter(request, response);
            } finally {
                CURRENT.remove();
            }
        };
    }

    @Override
    public String resolveCurrentTenantIdentifier() {
        return Objects.requireNonNullElse(CURRENT.get(), "none");
    }

    @Override
    public boolean validateExistingCurrentSessions() {
        return false;
    }

    @Override
    public void customize(Map<String, Object> properties) {
        properties.put(AvailableSettings.MULTI_TENANT_IDENTIFIER_RESOLVER, this);
    }
}
