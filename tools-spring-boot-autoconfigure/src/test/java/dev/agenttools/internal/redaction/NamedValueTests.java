package dev.agenttools.internal.redaction;

import static dev.agenttools.internal.redaction.RedactionAssertions.assertRedacted;

import org.junit.jupiter.api.Test;

/** The value of a secret's name goes whole, and nothing else goes with it. */
class NamedValueTests {

    @Test
    void nameIsKnownInEachOfItsForms() {
        assertRedacted("""
                app.api-keys[12]=«§»
                user%5Bpassword%5D=«§»&page=2
                **Password**: «§»
                Your API key: «hunter»
                Your access token: «§»
                the next page token: §
                my token: abcdef
                run TOKEN=«abcdef» now
                run token=abcdef now
                \u001b[32mtoken\u001b[0m=«§» \u001b[32mpass\u001b[0m=«§»
                <name>password</name><value>«§»</value>
                password>abc</b>
                auth: "not a scheme"
                """);
    }

    @Test
    void valueWithoutQuotesEndsWhereItsFormatSays() {
        assertRedacted("""
                GET /a?password=«§»&debug HTTP/1.1
                access_token: «§» (expires soon)
                secrets: «two words»
                password: «correct horse»¶Then press return.
                db:¶  password: «correct horse»¶  and so on
                password: «two words» }
                DB_PASSWORD=«two words» \\¶  run
                DB_PASSWORD=«two "quoted" words»
                DB_PASSWORD=«§», user=ann
                DB_PASSWORD=«§,user=ann»
                run password=«§», then stop
                run password=«§»,¶next
                <p>password=«§»</p>
                <p>password=«§»<br>next
                a¶export password=«two words»¶b
                a¶  export DB_PASSWORD=«two words»¶b
                password= «§»
                set password= and go on
                """);
    }

    @Test
    void quoteInAValueEndsItOnlyIfAStringIsOpen() {
        assertRedacted("""
                log 'password=«ab'cd9»' now
                log 'password=«§»'. Next
                log 'password=«ab'.cd9»' now
                log 'a' password=«§'» now
                log "a" password=«§"» now
                log "then password=«§»" now
                log "then password=«ab"cd9»" now
                cut off\\nthen password=«§»" now
                """);
    }

    @Test
    void stringsOfSourceCodeGoWhole() {
        assertRedacted("""
                password = b"«two words»"
                connect(password=r'«two words»')
                const password = `«two words»`;
                connect(password=\"""«one¶two»\""", user=ann)
                {"password":"«, §»"}
                {'password': '«, §»'}
                {"password": '«, §»'}
                secrets = ‹["a", "b"]›
                """);
    }

    @Test
    void keyWithoutAValueTakesNothingFromTheNextLine() {
        assertRedacted("""
                "password":¶"user": "ann"
                """);
    }

    @Test
    void placeholdersStayInElementsAndEncodedQueries() {
        assertRedacted("""
                <password>${DB_PASSWORD}</password>
                next=%2Fb%3Fpassword%3Dnull%26x%3D1
                """);
    }

    @Test
    void longValuesGoWhole() {
        assertRedacted("""
                <password>«#¶#»</password> stays
                <password><![CDATA[«#¶#»]]></password> stays
                <password>«#»¶The next line stays.
                <password>«a"b»</password>
                ["<password>«#»","stays"]
                Cookie: «a.#=1»¶Accept: */*
                Cookie: banner
                """.replace("#", Samples.random(150)));
    }
}
