package dev.agenttools.internal.binding;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.agenttools.AgentTool;
import dev.agenttools.InvalidToolException;
import dev.agenttools.ToolArg;
import dev.agenttools.ToolException;
import jakarta.validation.Constraint;
import jakarta.validation.ConstraintValidator;
import jakarta.validation.ConstraintValidatorContext;
import jakarta.validation.Payload;
import jakarta.validation.Valid;
import jakarta.validation.constraints.AssertTrue;
import jakarta.validation.constraints.DecimalMax;
import jakarta.validation.constraints.Max;
import jakarta.validation.constraints.Min;
import jakarta.validation.constraints.NotBlank;
import jakarta.validation.constraints.Pattern;
import jakarta.validation.constraints.Positive;
import jakarta.validation.constraints.Size;
import jakarta.validation.constraintvalidation.SupportedValidationTarget;
import jakarta.validation.constraintvalidation.ValidationTarget;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.hibernate.validator.messageinterpolation.ParameterMessageInterpolator;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.validation.beanvalidation.LocalValidatorFactoryBean;

class ConstraintTests {

    @AutoClose
    private static final Calls CALLS = new Calls(Tools.class);

    record Item(
            @ToolArg(name = "sku") @Pattern(regexp = "[A-Z]{2}")
            String code,

            @Positive int count) {}

    record Span(int from, int to, @Valid List<Item> items) {
        @AssertTrue(message = "from must not be above to")
        boolean isOrdered() {
            return from <= to;
        }
    }

    @Retention(RetentionPolicy.RUNTIME)
    @Constraint(validatedBy = DifferentValidator.class)
    @interface Different {
        String message() default "the accounts must differ";

        Class<?>[] groups() default {};

        Class<? extends Payload>[] payload() default {};
    }

    @SupportedValidationTarget(ValidationTarget.PARAMETERS)
    static class DifferentValidator implements ConstraintValidator<Different, Object[]> {
        @Override
        public boolean isValid(Object[] arguments, ConstraintValidatorContext context) {
            return !arguments[0].equals(arguments[1]);
        }
    }

    public static class Tools {
        @AgentTool(description = "Stocks")
        public String stock(
                @NotBlank @Size(max = 5) String shop,
                @Size(min = 1) List<@Size(max = 2) String> bins,
                Optional<@Min(1) @Max(9) Integer> floor,
                @ToolArg(defaultValue = "1") @DecimalMax(value = "2.5", inclusive = false) BigDecimal weight,
                @ToolArg(defaultValue = "{}") Map<String, List<Item>> items) {
            return "stocked";
        }

        @AgentTool(description = "Spans")
        public String span(@Size(min = 1) @Valid List<Span> spans) {
            return "spanned";
        }

        @Different
        @AgentTool(description = "Moves")
        public String move(String from, String to) {
            return "moved";
        }

        @AgentTool(description = "Matches")
        public String match(@Pattern(regexp = "(.*a){12}|(x|y)*") String text) {
            return "matched";
        }
    }

    @Test
    void constraintsAppearInTheSchema() {
        CALLS.assertSchema("stock", """
                {"type":"object","properties":{
                  "shop":{"type":"string","minLength":1,"maxLength":5},
                  "bins":{"type":"array","items":{"type":"string","maxLength":2},"minItems":1},
                  "floor":{"type":"integer","minimum":1,"maximum":9},
                  "weight":{"type":"number","exclusiveMaximum":2.5,"default":1},
                  "items":{"type":"object","default":{},"additionalProperties":{"type":"array","items":{
                    "type":"object","properties":{
                      "sku":{"type":"string","pattern":"^[A-Z]{2}$"},"count":{"type":"integer","exclusiveMinimum":0}},
                    "required":["sku","count"],"additionalProperties":false}}}},
                 "required":["shop","bins"],"additionalProperties":false}""");
    }

    @Test
    void constraintsAreEnforcedAtEveryDepthWithoutValid() {
        CALLS.check("""
                stock {"shop":"a","bins":["b"]}            => stocked
                stock {"shop":" ","bins":["b","long"],"floor":10,"weight":2.5} => refused: shop: must not be blank & bins[1]: size & floor: must be less than or equal to 9 & weight
                stock {"shop":"a","bins":["b"],"items":{"k":[{"sku":"ABC","count":0}]}} => refused: items.k[0].sku: must match & items.k[0].count
                move {"from":"a","to":"a"}                 => refused: arguments: the accounts must differ
                move {"from":"a","to":"b"}                 => moved
                """);
    }

    @Test
    void violationIsListedOnceWithTheModelsKeys() {
        assertThat(CALLS.outcome("span", """
                        {"spans":[{"from":2,"to":1,"items":[{"sku":"x","count":1}]}]}""").lines().skip(1))
                .containsExactly(
                        "- spans[0].ordered: from must not be above to",
                        "- spans[0].items[0].sku: must match \"[A-Z]{2}\"");
    }

    @Test
    void brokenBoundsAreListedBesideProblemsOfBinding() {
        CALLS.check("""
                stock {"bins":[],"floor":"10"} => refused: shop: is required & bins: must have at least 1 & floor: must have a maximum value of 9
                """);
    }

    @Test
    void typedDefinitionAndDirectCallAreValidatedToo() {
        CALLS.typed("item", Item.class).check("item {\"sku\":\"AB\",\"count\":0} => refused: count: must be greater");
        assertThatThrownBy(() -> CALLS.bean(Tools.class).move("a", "a"))
                .isInstanceOf(ToolException.class)
                .hasMessageContaining("must differ");
    }

    @Test
    void patternThatWouldBacktrackOrOverflowIsRefusedBeforeTheValidatorRuns() {
        assertThat(CALLS.outcome("match", "{\"text\":\"" + "a".repeat(60) + "!\"}"))
                .contains("text: could not be matched");
        assertThat(CALLS.outcome("match", "{\"text\":\"xy\"}")).isEqualTo("matched");
    }

    @Test
    void applicationsValidatorIsUsed() {
        LocalValidatorFactoryBean validator = new LocalValidatorFactoryBean();
        validator.setMessageInterpolator(new ParameterMessageInterpolator() {
            @Override
            public String interpolate(String message, Context context, Locale locale) {
                return "in our words";
            }
        });
        try (Calls calls = new Calls(
                context -> context.registerBean(LocalValidatorFactoryBean.class, () -> validator), Tools.class)) {
            calls.check("move {\"from\":\"a\",\"to\":\"a\"} => refused: in our words");
        }
    }

    @Test
    void constraintWithoutAValidatorStopsStartUp() {
        assertThatThrownBy(() -> new Calls(
                        context -> context.setClassLoader(new FilteredClassLoader("org.hibernate.validator")),
                        Tools.class))
                .extracting(NestedExceptionUtils::getMostSpecificCause)
                .isInstanceOfSatisfying(
                        InvalidToolException.class,
                        ex -> assertThat(ex.fix()).contains("spring-boot-starter-validation"));
    }
}
