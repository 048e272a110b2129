package dev.agenttools.internal.redaction;

import static dev.agenttools.internal.redaction.RedactionAssertions.assertRedacted;
import static dev.agenttools.internal.redaction.Samples.MARK;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.agenttools.NotSecret;
import dev.agenttools.RedactionRule;
import dev.agenttools.Secret;
import java.io.IOException;
import java.io.StringWriter;
import java.io.Writer;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.json.JsonMapper;

class KeptValueTests {

    private static final String OWN = Samples.random(20);
    private static final String JWT = Samples.jwt();

    private final Redactor redactor =
            Redactor.builder().add("test", RedactionRule.equalTo(OWN)).build();

    record Quote(@NotSecret Object quoteToken, @Secret Object margin) {}

    record Login(String quoteToken) {}

    record Wrapped(
            @JsonUnwrapped(prefix = "a_", suffix = "_z") Quote flat,
            @JsonIgnoreProperties("quoteToken") Quote nested) {}

    @Test
    void keptKeyShowsItsValueAndNothingElse() {
        assertRedacted(redactor.keeping(List.of("quote-token", "link")), """
                {"quoteToken":"JWT","QUOTE_TOKEN":["JWT"],"accessToken":"«§»","oldQuoteToken":"«§»"}
                {"link":"https://pay.example/a?client_secret=§&t=JWT","b":"«JWT»"}
                link: https://pay.example/a?n=1&token=§ password=«§»
                /a?quote_token=JWT&password=«§»
                {"link":{"password":"«§»"}}
                {"quoteToken":"a «OWN» b"}
                """.replace("JWT", JWT)
                .replace("OWN", OWN));
    }

    @Test
    void annotationsDecideForTheirOwnPropertyAlone() {
        assertThat(redacted(redactor, List.of(new Quote(JWT, Map.of("a", 1)), new Login(JWT), new Quote(OWN, null))))
                .isEqualTo("[{'quoteToken':'%s','margin':'#'},{'quoteToken':'#'},{'quoteToken':'#','margin':null}]"
                        .replace('\'', '"')
                        .replace("#", MARK)
                        .formatted(JWT));
    }

    @Test
    void annotationsWorkBesideThoseOfJackson() {
        assertThat(redacted(redactor, new Wrapped(new Quote(JWT, 1), new Quote(JWT, 1))))
                .isEqualTo("{'a_quoteToken_z':'%s','a_margin_z':'#','nested':{'margin':'#'}}"
                        .replace('\'', '"')
                        .replace("#", MARK)
                        .formatted(JWT));
    }

    @Test
    void secretPropertyIsMaskedWhenRedactionIsOff() {
        assertThat(redacted(Redactor.none(), new Quote("a", 1)))
                .isEqualTo("{\"quoteToken\":\"a\",\"margin\":\"" + MARK + "\"}");
    }

    @Test
    void keptValuesSurviveAStreamOfAnyLength() throws IOException {
        List<Object> quotes =
                List.of(Collections.nCopies(3_000, new Quote(JWT, null)), new Quote((JWT + " ").repeat(3_000), null));
        StringWriter out = new StringWriter();
        try (Writer writer = redactor.redacting(out)) {
            writer.write(json(redactor, quotes));
        }
        assertThat(out.toString().equals(JsonMapper.shared().writeValueAsString(quotes)))
                .isTrue();
    }

    private static String redacted(Redactor redactor, Object value) {
        return redactor.redact(json(redactor, value));
    }

    private static String json(Redactor redactor, Object value) {
        return JsonMapper.builder().addModule(redactor.jacksonModule()).build().writeValueAsString(value);
    }
}
