package example.reactive;

import dev.agenttools.AgentTool;
import dev.agenttools.ToolException;
import dev.agenttools.ToolExecutionContext;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.security.core.context.ReactiveSecurityContextHolder;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;

/** Reactive tools, of which one is also an endpoint. */
@RestController
class NoteTools {

    private final DatabaseClient database;

    NoteTools(DatabaseClient database) {
        this.database = database;
    }

    @AgentTool(description = "Says who is calling", readOnly = true, cacheTtl = "1h")
    public String whoAmI(@AuthenticationPrincipal(expression = "username") String user, ToolExecutionContext context) {
        return user + " at " + context.tenantId();
    }

    @AgentTool(description = "Says who is signed in", readOnly = true, permissions = "alice-desk")
    @GetMapping("/signed-in")
    public Mono<String> signedIn() {
        return ReactiveSecurityContextHolder.getContext()
                .map(context -> context.getAuthentication().getName());
    }

    @AgentTool(description = "Saves a note")
    @Transactional
    public Mono<Long> saveNote(String text, boolean fail) {
        return database.sql("insert into note values (:text)")
                .bind("text", text)
                .fetch()
                .rowsUpdated()
                .flatMap(rows -> fail ? Mono.error(new ToolException("The note was not kept.")) : Mono.just(rows));
    }
}
