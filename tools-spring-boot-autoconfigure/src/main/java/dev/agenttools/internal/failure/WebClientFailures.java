package dev.agenttools.internal.failure;

import dev.agenttools.ToolFailureClassifier;
import org.jspecify.annotations.Nullable;
import org.springframework.core.codec.CodecException;
import org.springframework.web.reactive.function.UnsupportedMediaTypeException;
import org.springframework.web.reactive.function.client.WebClientException;
import org.springframework.web.reactive.function.client.WebClientRequestException;
import org.springframework.web.reactive.function.client.WebClientResponseException;

/** Classifies the failures of {@code WebClient}. It is loaded only with spring-webflux. */
final class WebClientFailures implements ToolFailureClassifier {

    @Override
    public @Nullable Classification classify(Throwable failure) {
        // With a successful status, this exception means that the body could not be read.
        if (failure instanceof WebClientResponseException response
                && response.getStatusCode().isError()) {
            return HttpFailures.of(response.getStatusCode(), response.getHeaders());
        }
        if (failure instanceof WebClientRequestException) {
            return new Classification(Kind.UNAVAILABLE);
        }
        return failure instanceof WebClientException
                        || failure instanceof CodecException
                        || failure instanceof UnsupportedMediaTypeException
                ? Classifiers.faultUnlessCutOff(failure)
                : null;
    }
}
