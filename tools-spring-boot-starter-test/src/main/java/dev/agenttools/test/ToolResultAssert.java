package dev.agenttools.test;

import dev.agenttools.ToolError;
import dev.agenttools.ToolErrorCode;
import dev.agenttools.ToolResult;
import java.util.Objects;
import org.assertj.core.api.AbstractAssert;
import org.assertj.core.api.AbstractStringAssert;
import org.assertj.core.api.Assertions;
import org.assertj.core.api.ObjectAssert;
import org.springframework.test.json.JsonContent;
import org.springframework.test.json.JsonContentAssert;

/** Assertions on a {@link ToolResult}. Import {@link #assertThat} statically, beside AssertJ's own. */
public final class ToolResultAssert extends AbstractAssert<ToolResultAssert, ToolResult> {

    private ToolResultAssert(ToolResult actual) {
        super(actual, ToolResultAssert.class);
    }

    /** Starts the assertions on a result. */
    public static ToolResultAssert assertThat(ToolResult actual) {
        return new ToolResultAssert(actual);
    }

    /** Verifies that the call neither failed nor was refused. */
    public ToolResultAssert succeeded() {
        isNotNull();
        return verify(!actual.isError(), "succeed");
    }

    /** Verifies that the call failed or was refused with this code. */
    public ToolResultAssert failedWith(ToolErrorCode code) {
        isNotNull();
        return verify(actual.error().filter(error -> error.code() == code).isPresent(), "fail with " + code.text());
    }

    /** Verifies the whole text that the model gets. */
    public ToolResultAssert hasContent(String expected) {
        content().isEqualTo(expected);
        return this;
    }

    /** Verifies that the text for the model has all of these parts. */
    public ToolResultAssert hasContentContaining(String... parts) {
        content().contains(parts);
        return this;
    }

    /** Verifies that the text for the model has none of these parts, such as a secret. */
    public ToolResultAssert hasContentNotContaining(String... parts) {
        content().doesNotContain(parts);
        return this;
    }

    /** Verifies that the call failed with a message that has all of these parts. */
    public ToolResultAssert hasMessageContaining(String... parts) {
        Assertions.assertThat(error().message()).as(subject("message")).contains(parts);
        return this;
    }

    /** Verifies that the call succeeded, and that the tool returned this Java value. */
    public ToolResultAssert hasValue(Object expected) {
        value(Object.class).isEqualTo(expected);
        return this;
    }

    /** Verifies how often the tool was started: zero for a refusal or a cache hit. */
    public ToolResultAssert hasAttempts(int expected) {
        isNotNull();
        Assertions.assertThat(actual.attempts()).as(subject("attempts")).isEqualTo(expected);
        return this;
    }

    /** Verifies that the output was over the limit and was stored. */
    public ToolResultAssert hasArtifact() {
        isNotNull();
        return verify(actual.artifactId().isPresent(), "leave an artifact");
    }

    /** Verifies that the call is waiting for an approval, and returns the id to approve or deny. */
    public String awaitsApproval() {
        Object id = failedWith(ToolErrorCode.CONFIRMATION_REQUIRED)
                .error()
                .details()
                .get("approval_id");
        verify(id != null, "have an approval_id");
        return String.valueOf(id);
    }

    /** Goes on with the text for the model. */
    public AbstractStringAssert<?> content() {
        isNotNull();
        return Assertions.assertThat(actual.content()).as(subject("content"));
    }

    /** Goes on with the text for the model as JSON, for example with {@code extractingPath("$.status")}. */
    public JsonContentAssert json() {
        isNotNull();
        return new JsonContentAssert(new JsonContent(actual.content())).as(subject("content"));
    }

    /** Verifies that the call succeeded, and goes on with the Java value that the tool returned. */
    public <T> ObjectAssert<T> value(Class<T> type) {
        succeeded();
        Assertions.assertThat(actual.value()).as(subject("value")).isInstanceOf(type);
        return Assertions.assertThatObject(type.cast(Objects.requireNonNull(actual.value())))
                .as(subject("value"));
    }

    private ToolError error() {
        isNotNull();
        verify(actual.isError(), "fail");
        return actual.error().orElseThrow();
    }

    private ToolResultAssert verify(boolean holds, String expectation) {
        if (!holds) {
            throw failure(
                    "Expected tool '%s' to %s, but it %s:%n  %s",
                    actual.toolName(), expectation, actual.isError() ? "failed with" : "returned", actual.content());
        }
        return this;
    }

    private String subject(String part) {
        return descriptionText().isEmpty() ? part + " of tool '" + actual.toolName() + "'" : descriptionText();
    }
}
