package example.bank;

import dev.agenttools.AgentTool;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.service.annotation.GetExchange;

/** The bank's REST back end. */
public interface Rates {

    @AgentTool(description = "Asks for a rate through an HTTP service client", readOnly = true)
    @GetExchange("/rates")
    ResponseEntity<Rate> declaredRate(@RequestParam(name = "code", defaultValue = "EUR") String currency);

    record Rate(String currency, double value) {}
}
