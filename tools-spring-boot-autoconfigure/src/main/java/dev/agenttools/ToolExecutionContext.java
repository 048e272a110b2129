package dev.agenttools;

import dev.agenttools.internal.support.Contexts;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import org.springframework.util.Assert;
import org.springframework.util.StringUtils;

/**
 * Who a call is for, and how long it may take. It comes from the application, never from the model, and is never part
 * of a schema, a log or a remote request. A tool receives it by declaring a parameter of this type. It is immutable.
 *
 * <p>With Spring Security, a context that names no user, or the authenticated one, gets the authentication's name,
 * and its authorities unless it lists permissions itself. A context that names another user gets neither, and the
 * call runs without that authentication.
 */
public final class ToolExecutionContext {

    private static final ToolExecutionContext EMPTY = builder().build();

    static {
        Contexts.install(new Contexts.Access() {
            @Override
            public ToolExecutionContext copy(
                    ToolExecutionContext context,
                    @Nullable Budget budget,
                    @Nullable Object batch,
                    @Nullable BiConsumer<ToolCall, ToolProgressEvent> listener) {
                Builder copy = context.toBuilder();
                copy.budget = budget;
                copy.batch = batch;
                copy.listener = listener;
                return copy.build();
            }

            @Override
            public @Nullable Object batchOf(ToolExecutionContext context) {
                return context.batch;
            }

            @Override
            public @Nullable BiConsumer<ToolCall, ToolProgressEvent> listenerOf(ToolExecutionContext context) {
                return context.listener;
            }
        });
    }

    private final @Nullable String userId;
    private final @Nullable String tenantId;
    private final @Nullable String conversationId;
    private final @Nullable String requestId;
    private final @Nullable Set<String> permissions;
    private final @Nullable Duration defaultTimeout;
    private final @Nullable Instant deadline;
    private final Map<Class<?>, Object> attributes;
    private final @Nullable Budget budget;
    private final @Nullable Object batch;
    private final @Nullable BiConsumer<ToolCall, ToolProgressEvent> listener;

    private ToolExecutionContext(Builder builder) {
        userId = builder.userId;
        tenantId = builder.tenantId;
        conversationId = builder.conversationId;
        requestId = builder.requestId;
        permissions = builder.permissions;
        defaultTimeout = builder.defaultTimeout;
        deadline = builder.deadline;
        attributes = builder.attributes;
        budget = builder.budget;
        batch = builder.batch;
        listener = builder.listener;
    }

    /** Starts a context. */
    public static Builder builder() {
        return new Builder(null);
    }

    /** The context that says nothing. Passing it is the same as passing none. */
    public static ToolExecutionContext empty() {
        return EMPTY;
    }

    /** The user, or null. */
    public @Nullable String userId() {
        return userId;
    }

    /** The tenant, or null. */
    public @Nullable String tenantId() {
        return tenantId;
    }

    /** The conversation, or null. */
    public @Nullable String conversationId() {
        return conversationId;
    }

    /** What identifies the request that led to the call, or null. */
    public @Nullable String requestId() {
        return requestId;
    }

    /**
     * A UUID for the write that was handed this context, to be passed to a back end such as a payment API. It is the
     * same for each retry. With {@code once-per} or a {@linkplain Builder#requestId request's id} it is also the same
     * for each repeat, on any instance. A write that another tool makes has the same one in each run of that tool. A
     * context that no tool was handed gives a new one each time.
     */
    public String idempotencyKey() {
        return budget instanceof Contexts.Idempotent write
                ? write.idempotencyKey()
                : UUID.randomUUID().toString();
    }

    /** What the caller is allowed to do. */
    public Set<String> permissions() {
        return permissions == null ? Set.of() : permissions;
    }

    /** Whether permissions were given, even an empty list of them, so that no authorities are added. */
    public boolean listsPermissions() {
        return permissions != null;
    }

    /** The timeout for tools that have none of their own or of their toolset, or null. */
    public @Nullable Duration defaultTimeout() {
        return defaultTimeout;
    }

    /** The moment, on the system clock, that bounds all attempts, back-off and waiting; or null. */
    public @Nullable Instant deadline() {
        return deadline;
    }

    /** The attribute that was stored under this type, else the first that is an instance of it, else null. */
    public <T> @Nullable T get(Class<T> type) {
        Object exact = attributes.get(type);
        if (exact != null || attributes.isEmpty()) {
            return type.cast(exact);
        }
        return attributes.values().stream()
                .filter(type::isInstance)
                .map(type::cast)
                .findFirst()
                .orElse(null);
    }

    /** All attributes, by the type that each was stored under. */
    public Map<Class<?>, Object> attributes() {
        return Collections.unmodifiableMap(attributes);
    }

    /**
     * Whose cached results, rate limits, approvals and artifacts these are: the tenant and user, or the tenant and
     * conversation where there is no user. Different owners never have the same text. Empty when there is neither.
     */
    public Optional<String> owner() {
        if (userId == null && conversationId == null) {
            return Optional.empty();
        }
        // The length keeps a tenant's name from running into a user's.
        String tenant = tenantId == null ? "" : "tenant:" + tenantId.length() + ":" + tenantId + "/";
        return Optional.of(tenant + (userId != null ? "user:" + userId : "conversation:" + conversationId));
    }

    /** In the context that a tool was handed, the state of its attempt; otherwise empty. */
    public Optional<Budget> budget() {
        return Optional.ofNullable(budget);
    }

    /** Whether the attempt that was handed this context has timed out or been cancelled, and should stop. */
    public boolean isCancelled() {
        return budget != null && budget.isCancelled();
    }

    /**
     * Reports how far the tool that was handed this context has come, as a {@link ToolProgressEvent}. It never blocks
     * or throws, and may be called for every item and from any thread: of reports that come faster than one in 100 ms,
     * the latest is sent. It does nothing once the call has ended or the attempt was stopped.
     *
     * @param total how much there is to do, or zero if that is not known
     * @param message for the user, not the model; it is redacted
     */
    public void progress(double done, double total, @Nullable String message) {
        if (budget instanceof Contexts.Reporter attempt) {
            attempt.progress(done, total, message == null ? "" : message);
        }
    }

    /** Starts a changed copy. */
    public Builder toBuilder() {
        return new Builder(this);
    }

    /** Shows nothing of the content, which does not belong in a log. */
    @Override
    public String toString() {
        return "ToolExecutionContext";
    }

    /** What is left to a running attempt. Until it ends, calls with its context inherit it on any thread. */
    public interface Budget {

        /** Whether nobody waits for the attempt any more. */
        boolean isCancelled();

        /** The time until the attempt times out, or empty if it never does. */
        Optional<Duration> remaining();
    }

    /** Builds a {@link ToolExecutionContext}. A blank id counts as none. */
    public static final class Builder {

        private @Nullable String userId;
        private @Nullable String tenantId;
        private @Nullable String conversationId;
        private @Nullable String requestId;
        private @Nullable Set<String> permissions;
        private @Nullable Duration defaultTimeout;
        private @Nullable Instant deadline;
        private Map<Class<?>, Object> attributes = Map.of();
        private @Nullable Budget budget;
        private @Nullable Object batch;
        private @Nullable BiConsumer<ToolCall, ToolProgressEvent> listener;

        private Builder(@Nullable ToolExecutionContext from) {
            if (from != null) {
                userId = from.userId;
                tenantId = from.tenantId;
                conversationId = from.conversationId;
                requestId = from.requestId;
                permissions = from.permissions;
                defaultTimeout = from.defaultTimeout;
                deadline = from.deadline;
                attributes = from.attributes;
                budget = from.budget;
                batch = from.batch;
                listener = from.listener;
            }
        }

        public Builder userId(@Nullable String userId) {
            this.userId = StringUtils.hasText(userId) ? userId : null;
            return this;
        }

        public Builder tenantId(@Nullable String tenantId) {
            this.tenantId = StringUtils.hasText(tenantId) ? tenantId : null;
            return this;
        }

        public Builder conversationId(@Nullable String conversationId) {
            this.conversationId = StringUtils.hasText(conversationId) ? conversationId : null;
            return this;
        }

        /**
         * Sets what identifies the request, such as an {@code Idempotency-Key} header or a message's id. If the request
         * is delivered again, a write of the same owner, tool and values is not run again. Equal calls within one batch
         * or one run of a tool loop each run.
         */
        public Builder requestId(@Nullable String requestId) {
            this.requestId = StringUtils.hasText(requestId) ? requestId : null;
            return this;
        }

        /** Sets all of the caller's permissions. */
        public Builder permissions(String... permissions) {
            return permissions(Arrays.asList(permissions));
        }

        /** Sets all of the caller's permissions. */
        public Builder permissions(Collection<String> permissions) {
            this.permissions = Set.copyOf(permissions);
            return this;
        }

        public Builder defaultTimeout(Duration defaultTimeout) {
            Assert.isTrue(defaultTimeout.compareTo(Duration.ZERO) > 0, "'defaultTimeout' must be more than zero");
            this.defaultTimeout = defaultTimeout;
            return this;
        }

        public Builder deadline(Instant deadline) {
            this.deadline = deadline;
            return this;
        }

        /** Adds an object of the application's, for {@link ToolExecutionContext#get}. */
        public <T> Builder attribute(Class<T> type, T value) {
            return put(type, value);
        }

        /** Adds an object of the application's under its own class. */
        public Builder attribute(Object value) {
            return put(value.getClass(), value);
        }

        public ToolExecutionContext build() {
            return new ToolExecutionContext(this);
        }

        private Builder put(Class<?> type, Object value) {
            // Contexts that were built earlier share the old map.
            attributes = new LinkedHashMap<>(attributes);
            attributes.put(type, value);
            return this;
        }
    }
}
