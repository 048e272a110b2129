package example.bank;

import org.springframework.stereotype.Component;
import org.springframework.web.context.annotation.RequestScope;

/** What a controller has noted about the current request. */
@Component
@RequestScope
class Visit {

    private String topic;

    public String getTopic() {
        return topic;
    }

    public void setTopic(String topic) {
        this.topic = topic;
    }
}
