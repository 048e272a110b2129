package dev.agenttools.clients;

/** The ways from a toolbox to a model that the manual shows. */
enum Route {
    TOOL_LOOP,
    CHAT_CLIENT,
    CHAT_CLIENT_STREAMING,
    CHAT_CLIENT_WITH_ADVISORS,
    /** A client bean that the application has made, which has Spring AI's own manager. */
    CHAT_CLIENT_BEAN,
    CHAT_CLIENT_BEAN_STREAMING,
    /** A client without our advisors, made of a model that is a bean. */
    PLAIN_CLIENT,
    PLAIN_CLIENT_STREAMING,
    LANGCHAIN4J,
    LANGCHAIN4J_CONCURRENT,
    LANGCHAIN4J_STREAMING_CONCURRENT,
    LANGCHAIN4J_REACTIVE,
    FORMAT;

    boolean hasSpringAisOwnManager() {
        return name().startsWith("CHAT_CLIENT_BEAN") || name().startsWith("PLAIN_CLIENT");
    }

    boolean streams() {
        return name().contains("STREAMING") || this == LANGCHAIN4J_REACTIVE;
    }

    /** LangChain4j's Gemini and Ollama clients have no publisher. */
    boolean supports(Provider provider) {
        return switch (this) {
            case FORMAT -> provider.format != null;
            case LANGCHAIN4J_REACTIVE -> provider == Provider.OPENAI || provider == Provider.ANTHROPIC;
            default -> true;
        };
    }
}
