package dev.agenttools.internal.jpa;

import io.micrometer.context.ThreadLocalAccessor;
import java.util.Objects;
import java.util.UUID;
import org.hibernate.context.spi.CurrentTenantIdentifierResolver;
import org.jspecify.annotations.Nullable;

/** Stands in for the application's resolver, and names the caller's tenant on a thread that works for a call. */
final class CarriedTenant implements CurrentTenantIdentifierResolver<Object>, ThreadLocalAccessor<Object> {

    private final String key = UUID.randomUUID().toString();
    private final CurrentTenantIdentifierResolver<Object> resolver;

    @SuppressWarnings("ThreadLocalUsage") // There is one for each persistence unit.
    private final ThreadLocal<@Nullable Carried> carried = new ThreadLocal<>();

    @SuppressWarnings("unchecked")
    CarriedTenant(CurrentTenantIdentifierResolver<?> resolver) {
        this.resolver = (CurrentTenantIdentifierResolver<Object>) resolver;
    }

    /** The current thread's tenant, or null if the resolver has none. */
    @Nullable
    Object current() {
        Object own = own();
        Carried callers = carried.get();
        // If the resolver's answer has changed since the call came, the tool itself has chosen a tenant.
        return callers != null && Objects.equals(own, callers.replaced()) ? callers.tenant() : own;
    }

    @Override
    public Object resolveCurrentTenantIdentifier() {
        Object tenant = carried.get() == null ? null : current();
        return tenant != null ? tenant : resolver.resolveCurrentTenantIdentifier();
    }

    @Override
    public boolean validateExistingCurrentSessions() {
        return resolver.validateExistingCurrentSessions();
    }

    @Override
    public boolean isRoot(Object tenant) {
        return resolver.isRoot(tenant);
    }

    @Override
    public Object key() {
        return key;
    }

    @Override
    public @Nullable Object getValue() {
        return current();
    }

    @Override
    public void setValue(Object tenant) {
        carried.set(new Carried(tenant, own(), carried.get()));
    }

    @Override
    public void setValue() {
        carried.set(new Carried(null, own(), carried.get()));
    }

    @Override
    public void restore(Object previous) {
        restore();
    }

    @Override
    public void restore() {
        carried.set(Objects.requireNonNull(carried.get()).outer());
    }

    private @Nullable Object own() {
        try {
            return resolver.resolveCurrentTenantIdentifier();
        } catch (RuntimeException noTenant) {
            return null;
        }
    }

    /**
     * A caller's tenant on this thread.
     *
     * @param replaced what the resolver itself said when the call came
     */
    private record Carried(
            @Nullable Object tenant,
            @Nullable Object replaced,
            @Nullable Carried outer) {}
}
