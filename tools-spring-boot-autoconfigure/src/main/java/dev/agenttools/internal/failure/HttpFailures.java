package dev.agenttools.internal.failure;

import dev.agenttools.ToolFailureClassifier;
import dev.agenttools.internal.support.Responses;
import java.time.Duration;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatusCode;
import org.springframework.http.ResponseEntity;
import org.springframework.web.ErrorResponse;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.client.ResourceAccessException;
import org.springframework.web.client.RestClientException;
import org.springframework.web.client.RestClientResponseException;

/** Classifies the failures of {@code RestClient} and of controllers, by status. It is loaded only with spring-web. */
final class HttpFailures implements ToolFailureClassifier {

    @Override
    public @Nullable Classification classify(Throwable failure) {
        if (failure instanceof Responses.ErrorStatus status && status.response() instanceof ResponseEntity<?> entity) {
            return of(entity.getStatusCode(), entity.getHeaders());
        }
        if (failure instanceof RestClientResponseException response) {
            return of(response.getStatusCode(), response.getResponseHeaders());
        }
        if (failure instanceof ResourceAccessException) {
            return new Classification(Kind.UNAVAILABLE);
        }
        return failure instanceof RestClientException ? Classifiers.faultUnlessCutOff(failure) : ofOwnStatus(failure);
    }

    /** The class of an exception that names the status for an endpoint to answer with, and null for any other. */
    static @Nullable Classification ofOwnStatus(Throwable failure) {
        if (failure instanceof ErrorResponse response) {
            return of(response.getStatusCode(), response.getHeaders());
        }
        ResponseStatus declared = AnnotatedElementUtils.findMergedAnnotation(failure.getClass(), ResponseStatus.class);
        return declared == null ? null : of(declared.code(), null);
    }

    static Classification of(HttpStatusCode status, @Nullable HttpHeaders headers) {
        return new Classification(kindOf(status), headers == null ? Duration.ZERO : retryAfter(headers));
    }

    private static Kind kindOf(HttpStatusCode status) {
        return switch (status.value()) {
            case 404, 410 -> Kind.NOT_FOUND;
            case 401, 402, 403, 407, 451 -> Kind.REFUSED;
            case 409, 412 -> Kind.CONFLICT;
            case 423, 425, 429, 503 -> Kind.BUSY;
            case 408 -> Kind.UNAVAILABLE;
            // No argument causes these, so the model must not go looking for a mistake of its own.
            case 405, 406, 415, 501, 505 -> Kind.INTERNAL;
            default -> {
                if (status.is4xxClientError()) {
                    yield Kind.INVALID;
                }
                yield status.is5xxServerError() ? Kind.UNAVAILABLE : Kind.INTERNAL;
            }
        };
    }

    private static Duration retryAfter(HttpHeaders headers) {
        String text = Objects.requireNonNullElse(headers.getFirst(HttpHeaders.RETRY_AFTER), "");
        if (text.matches("\\s*\\d+(\\.\\d+)?\\s*")) {
            // The cast turns a number that is too large into the largest long.
            return Duration.ofMillis((long) Math.ceil(Double.parseDouble(text) * 1000));
        }
        ZonedDateTime until = date(headers, HttpHeaders.RETRY_AFTER);
        if (until == null) {
            return Duration.ZERO;
        }
        // The back end's clock may differ from ours.
        ZonedDateTime now = date(headers, HttpHeaders.DATE);
        return Duration.between(now != null ? now : ZonedDateTime.now(ZoneOffset.UTC), until);
    }

    private static @Nullable ZonedDateTime date(HttpHeaders headers, String name) {
        try {
            return headers.getFirstZonedDateTime(name);
        } catch (IllegalArgumentException notADate) {
            return null;
        }
    }
}
