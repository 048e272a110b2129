package dev.agenttools.sample.shop;

import dev.agenttools.AgentTool;
import dev.agenttools.ToolException;
import dev.agenttools.Toolset;
import jakarta.validation.constraints.NotBlank;
import jakarta.validation.constraints.Size;
import java.time.Duration;
import java.util.Locale;
import org.springframework.core.env.Environment;
import org.springframework.http.client.JdkClientHttpRequestFactory;
import org.springframework.stereotype.Component;
import org.springframework.web.client.HttpClientErrorException;
import org.springframework.web.client.RestClient;

/** A tool that calls an unreliable service, with no code of its own for retries. */
@Component
@Toolset(name = "shipping", safe = true)
class ShippingTools {

    private final RestClient http =
            RestClient.builder().requestFactory(withOwnTimeout()).build();
    private final Environment environment;

    ShippingTools(Environment environment) {
        this.environment = environment;
    }

    /**
     * Asks the carrier where a parcel is.
     *
     * @param trackingNumber The tracking number of an order, such as PK-1001
     */
    @AgentTool(readOnly = true, onTimeout = "The carrier is not answering. Tell the customer that you will try later.")
    public Parcel trackShipment(@NotBlank @Size(max = 20) String trackingNumber) {
        // The carrier is part of this application, whose port is known only once it runs.
        String port = environment.getRequiredProperty("local.server.port");
        String number = trackingNumber.strip().toUpperCase(Locale.ROOT);
        try {
            return http.get()
                    .uri("http://127.0.0.1:{port}/carrier/parcels?number={number}", port, number)
                    .retrieve()
                    .requiredBody(Parcel.class);
        } catch (HttpClientErrorException.NotFound ex) {
            // Without this, the model would read "not found". A ToolException can also say what to do about it.
            throw new ToolException("The carrier knows no such parcel. Take the tracking number from an order.", ex);
        }
    }

    /** The tool's timeout frees the caller. The client's own ends a read that nobody waits for any more. */
    private static JdkClientHttpRequestFactory withOwnTimeout() {
        JdkClientHttpRequestFactory factory = new JdkClientHttpRequestFactory();
        factory.setReadTimeout(Duration.ofSeconds(30));
        return factory;
    }

    record Parcel(String trackingNumber, String status, String place) {}
}
