package example.bank;

import dev.agenttools.AgentTool;
import dev.agenttools.ToolExecutionContext;
import java.security.Principal;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** Endpoints that are tools, or call tools as plain beans. */
@RestController
class CustomerController {

    private final Customers customers;
    private final CustomerTools service;
    private final CallerTools caller;

    CustomerController(Customers customers, CustomerTools service, CallerTools caller) {
        this.customers = customers;
        this.service = service;
        this.caller = caller;
    }

    @AgentTool(description = "Looks a customer up", readOnly = true)
    @GetMapping("/customers")
    public ResponseEntity<Customer> lookUp(@RequestParam(name = "no", defaultValue = "C-1") String number) {
        return ResponseEntity.of(customers.findByNumber(number));
    }

    @GetMapping("/customers/{number}")
    Customer customer(@PathVariable String number) {
        return service.customerInTransaction(number);
    }

    @GetMapping("/customers/{number}/count")
    int count(@PathVariable String number) {
        return service.countStatements(number);
    }

    @GetMapping("/customers/{number}/name")
    String name(@PathVariable String number) {
        return caller.customerName(number);
    }

    @GetMapping("/me")
    String me(Principal user) {
        return caller.whoAmI(user, ToolExecutionContext.empty());
    }
}
