package dev.agenttools.internal.springai;

import java.util.ArrayList;
import java.util.List;
import org.springframework.ai.chat.client.ChatClientRequest;
import org.springframework.ai.chat.client.ChatClientResponse;
import org.springframework.ai.chat.client.advisor.DefaultAroundAdvisorChain;
import org.springframework.ai.chat.client.advisor.ToolCallingAdvisor;
import org.springframework.ai.chat.client.advisor.api.Advisor;
import org.springframework.ai.chat.client.advisor.api.AdvisorChain;
import org.springframework.ai.chat.client.advisor.api.BaseAdvisor;
import org.springframework.ai.chat.client.advisor.api.BaseAdvisorChain;
import org.springframework.ai.chat.client.advisor.api.MemoryAdvisor;
import org.springframework.ai.chat.client.advisor.api.ToolAdvisor;
import org.springframework.util.Assert;

/**
 * The advisors behind the {@link LoopAdvisor}. A chat memory sees a run's first message and its answer, however many
 * requests lie between. Spring AI's loop is left out, and the others see each turn.
 */
final class LaterAdvisors {

    private final List<BaseAdvisor> memories = new ArrayList<>();
    private final List<Advisor> eachTurn = new ArrayList<>();
    private final AdvisorChain chain;

    LaterAdvisors(Advisor loop, List<? extends Advisor> all, AdvisorChain chain) {
        this.chain = chain;
        int position = all.indexOf(loop);
        for (Advisor earlier : all.subList(0, position)) {
            Assert.state(
                    !(earlier instanceof MemoryAdvisor || earlier instanceof ToolAdvisor),
                    () -> earlier.getName() + " comes before SpringAiTools.advisor(loop). Leave it its default order.");
        }
        for (Advisor later : all.subList(position + 1, all.size())) {
            if (later instanceof MemoryAdvisor && later instanceof BaseAdvisor memory) {
                memories.add(memory);
            } else if (later.getClass() != ToolCallingAdvisor.class && !(later instanceof ModelCallAdvisor)) {
                Assert.state(
                        !(later instanceof MemoryAdvisor
                                || later instanceof ToolAdvisor
                                || later instanceof LoopAdvisor),
                        () -> later.getName()
                                + " cannot work beside SpringAiTools.advisor(loop). Remove one of the two.");
                eachTurn.add(later);
            }
        }
    }

    /** Has the memories take in a new message, and add the earlier ones. */
    ChatClientRequest recall(ChatClientRequest request) {
        ChatClientRequest recalled = request;
        for (BaseAdvisor memory : memories) {
            recalled = memory.before(recalled, chain);
        }
        return recalled;
    }

    void remember(ChatClientResponse answer) {
        memories.forEach(memory -> memory.after(answer, chain));
    }

    /** A chain serves one exchange. */
    BaseAdvisorChain nextTurn() {
        return DefaultAroundAdvisorChain.builder(chain.getObservationRegistry())
                .pushAll(eachTurn)
                .push(new MediaAdvisor())
                .build();
    }
}
