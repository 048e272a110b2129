package dev.agenttools.sample.web;

import dev.agenttools.sample.desk.SupportDesk;
import jakarta.validation.Valid;
import jakarta.validation.constraints.NotBlank;
import jakarta.validation.constraints.Size;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;

/** Shows, starts and continues the conversation. */
@RestController
@RequestMapping("/api/conversation")
class ConversationController {

    private final SupportDesk desk;

    ConversationController(SupportDesk desk) {
        this.desk = desk;
    }

    @GetMapping
    SupportDesk.View view() {
        return desk.view();
    }

    @PostMapping
    SupportDesk.View start() {
        return desk.start();
    }

    @PostMapping("/messages")
    SupportDesk.View say(@Valid @RequestBody Message message) {
        if (desk.view().scripted()) {
            throw new ResponseStatusException(
                    HttpStatus.CONFLICT, "A script cannot answer. Set sample.model.base-url or sample.model.api-key.");
        }
        return desk.say(message.text());
    }

    record Message(@NotBlank @Size(max = 2000) String text) {}
}
