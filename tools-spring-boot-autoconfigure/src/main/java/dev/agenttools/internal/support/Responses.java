package dev.agenttools.internal.support;

import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.http.ResponseEntity;
import org.springframework.util.ClassUtils;

/** Takes apart a {@code ResponseEntity} that a tool has returned. Every method is safe to call without spring-web. */
public final class Responses {

    public static final boolean SPRING_WEB =
            ClassUtils.isPresent("org.springframework.http.ResponseEntity", Responses.class.getClassLoader());

    private Responses() {}

    /** The body of a successful response. Any other value is returned as it is. */
    public static @Nullable Object bodyOf(@Nullable Object value) {
        return SPRING_WEB && value instanceof ResponseEntity<?> entity && Present.isSuccess(entity)
                ? entity.getBody()
                : value;
    }

    /** The failure that a response's status stands for, or null for a success and for any other value. */
    public static @Nullable ErrorStatus failureOf(@Nullable Object value) {
        return SPRING_WEB && value instanceof ResponseEntity<?> entity && !Present.isSuccess(entity)
                ? new ErrorStatus(entity, entity.getStatusCode().value(), entity.getBody())
                : null;
    }

    /** A copy with its own headers and a copy of the body, or null unless the value is a plain response. */
    public static @Nullable Object copyOf(Object value, UnaryOperator<@Nullable Object> copier) {
        return SPRING_WEB && value.getClass() == ResponseEntity.class ? Present.copyOf(value, copier) : null;
    }

    /** Carries a response with an unsuccessful status up the guards, which retry it and do not cache it. */
    @SuppressWarnings("serial")
    public static final class ErrorStatus extends RuntimeException {

        private final transient Object response;
        private final transient @Nullable Object body;

        private ErrorStatus(Object response, int status, @Nullable Object body) {
            super("status " + status, null, false, false);
            this.response = response;
            this.body = body;
        }

        public Object response() {
            return response;
        }

        /** What has to be closed if nobody gets the response. */
        public @Nullable Object body() {
            return body;
        }
    }

    private static final class Present {

        static boolean isSuccess(ResponseEntity<?> entity) {
            return entity.getStatusCode().is2xxSuccessful();
        }

        static Object copyOf(Object value, UnaryOperator<@Nullable Object> copier) {
            ResponseEntity<?> entity = (ResponseEntity<?>) value;
            return ResponseEntity.status(entity.getStatusCode())
                    .headers(HttpHeaders.copyOf(entity.getHeaders()))
                    .body(copier.apply(entity.getBody()));
        }
    }
}
