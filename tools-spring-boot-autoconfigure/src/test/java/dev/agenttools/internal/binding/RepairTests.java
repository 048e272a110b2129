package dev.agenttools.internal.binding;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class RepairTests {

    @AutoClose
    private static final Calls CALLS = new Calls(EchoTools.class);

    @Test
    void contentOfAStringIsNeverInterpreted() {
        CALLS.check("""
                note {"text":"{'a': 1,}"}       => {'a': 1,}
                note {"text":" null "}          =>  null\s
                note {"text":"```x```",}        => ```x```
                note {'text':'a // b, }'}       => a // b, }
                tags {"tags":["[1]","None"],}   => [1]|None
                """);
    }

    @Test
    void objectIsTakenOutOfItsWrapping() {
        CALLS.check("""
                ping                                       => pong
                ping None                                  => pong
                ping ""                                    => pong
                ping ```json¶{}¶```                        => pong
                byId \uFEFF{"id":1}                        => 1
                byId ```¶{"id":1}¶```¶Done.                => 1
                byId Here is the call:¶```json¶{"id":1}¶``` => 1
                byId {"id":1}¶Note: this is the first id.  => 1
                byId {"id":1}, as you asked                => 1
                byId {"id":1}<|call|>                      => 1
                byId {"id":1} I used the first id, 1.      => 1
                byId "\\"{\\\\\\"id\\\\\\":1}\\""          => 1
                byId {"id":1}¶{}¶{ "id": 1 }               => 1
                byId {"id":1},{"id":1}                     => 1
                """);
    }

    @Test
    void textThatCouldHoldOtherArgumentsIsRefused() {
        CALLS.check("""
                byId {"id":1} or {"id":2}                  => refused: several differing objects
                byId {"id":1}{"id":                        => refused: cut off
                archive {"folder":"a"},"ownerId":7}        => refused: goes on after
                archive {"folder":"a"} ownerId: 7          => refused: goes on after
                find {query: q}, status: OPEN              => refused: goes on after
                archive ownerId=7 {"folder":"a"}           => refused: one JSON object
                byId [{"id":1}]                            => refused: one JSON object
                byId 1                                     => refused: one JSON object
                order {"lines":[{"sku":"a","sku":"b","quantity":1}]} => refused: lines[0].sku & more than once
                """);
    }

    @Test
    void slipsOfSyntaxWithOneReadingAreAccepted() {
        CALLS.check("""
                page {id: "a", size: 3}                    => a/3
                page {id: a-1, size: 3}                    => a-1/3
                page {id: two words, size: 3,}             => two words/3
                page {"id":"a", /* why */ "size":3 // so¶} => a/3
                note {'text': 'it\\'s "so"'}               => it's "so"
                note {text: https://example.com/a?b=1}     => https://example.com/a?b=1
                note {"text":"tab\there"}                  => tab\there
                flag {'on': True}                          => true
                find {'query': 'q', 'ownerId': None}       => q/null/null
                tags {tags: [red, blue,]}                  => red|blue
                """);
    }

    @Test
    void slipsOfSyntaxWithSeveralReadingsAreRefused() {
        CALLS.check("""
                note {"text":"say "hi" now"}               => refused: not valid
                note {"text":"C:\\new\\dir"}               => refused: valid escape
                note {text: hello, world}                  => refused: not valid
                page {id: a size: 3}                       => refused: not valid
                note {"text": undefined}                   => refused: not valid
                pay {"amount": NaN}                        => refused: not valid
                pay {"amount": 1,234}                      => refused: not valid
                tags {"tags":["a",,"b"]}                   => refused: not valid
                tags {"tags":["a", ...]}                   => refused: not valid
                """);
    }

    @Test
    void noPrefixOfACallIsCompleted() {
        String call = "{\"lines\":[{\"sku\":\"a\\u0041\",\"quantity\":12}]}";
        for (int length = 1; length < call.length(); length++) {
            assertThat(CALLS.outcome("order", call.substring(0, length))).contains("refused", "cut off");
        }
        CALLS.check("tags {\"tags\":\"[\\\"a\\\", \\\"b\"} => refused: tags & cut off");
    }

    @Test
    void listsAndObjectsAreMendedAtEveryDepth() {
        CALLS.check("""
                order {"lines":{"sku":"a","quantity":2}}                 => 2xa
                order {"lines":"{'sku':'a','quantity':2}"}               => 2xa
                order {"Lines":["{\\"SKU\\":7,\\"quantity\\":\\"2\\"}"]} => 2x7
                tree {"root":{"name":"a","children":{"name":"b","children":"[]"}}} => a(b())
                tags {"tags":12}                           => 12
                tags {"tags":"red, blue"}                  => refused: one item or several
                tags {"tags":"[draft]"}                    => refused: tags
                tags {"tags":""}                           => refused: expected a list
                tags {"tags":["a",null]}                   => refused: tags[1] & got null
                note {"text":["a"]}                        => refused: text & got a list
                """);
    }

    @Test
    void numbersStayExact() {
        CALLS.check("""
                pay {"amount":1.50}                        => 1.50
                pay {"amount":" 1.50 "}                    => 1.50
                pay {"amount":1.50,}                       => 1.50
                byId {"id":"9223372036854775807"}          => 9223372036854775807
                byId {"id":9007199254740993.0}             => 9007199254740993
                note {"text":1.50}                         => 1.50
                note {"text":1e3}                          => 1e3
                note {"text":-0}                           => -0
                note {"text":007}                          => 007
                byId {"id":9223372036854775808}            => refused: id & 9223372036854775807
                byId {"id":"2.5"}                          => refused: id & fraction
                byId {"id":"1.000"}                        => refused: id & separators
                byId {"id":"0x10"}                         => refused: id
                byId {"id":true}                           => refused: id & got a boolean
                pay {"amount":"$5"}                        => refused: amount
                pay {"amount":1e999999999}                 => refused: amount & exponent
                pay {"amount":1e-999999999}                => refused: amount & exponent
                pay {"amount":0e-999999999}                => refused: amount & exponent
                byId {"id":"1e99999999999"}                => refused: id & exponent
                flag {"on":1}                              => refused: on & true or false
                flag {"on":" FALSE"}                       => false
                """);
    }

    @Test
    void keysAndConstantsMayHaveAnotherSpelling() {
        CALLS.check("""
                find {"QUERY":"q","owner-id":7,"status":"inProgress"} => q/7/IN_PROGRESS
                level {"status":"In progress"}             => IN_PROGRESS
                level {"status":"-open"}                   => refused: status & "OPEN", "IN_PROGRESS", "FINISHED"
                level {"status":"0"}                       => refused: status
                find {"query":"q","ownerId":1,"owner_id":2}  => refused: owner_id & repeats the key ownerId
                find {"query":"q","owner_id":1,"OwnerID":2}  => refused: OwnerID & repeats the key ownerId
                ping {"x":1}                               => refused: x: unknown key
                """);
    }

    @Test
    void placeholderMeansAbsentOnlyOnAReadOnlyTool() {
        CALLS.check("""
                find {"query":"","ownerId":"null","status":" "} => /null/null
                archive {"folder":"a","ownerId":null}      => a/null
                archive {"folder":"a","ownerId":"None"}    => refused: ownerId & leave the key out
                byId {"id":"null"}                         => refused: id
                """);
    }

    @Test
    void datesWithOneReadingAreAccepted() {
        CALLS.check("""
                day {"day":"24 November 2031"}             => 2031-11-24
                day {"day":"Mon, 24th of Nov. 2031"}       => 2031-11-24
                day {"day":"2031/11/4"}                    => 2031-11-04
                day {"day":"20311124"}                     => 2031-11-24
                day {"day":"24.11.2031"}                   => 2031-11-24
                day {"day":"11/24/2031"}                   => 2031-11-24
                day {"day":"4/4/2031"}                     => 2031-04-04
                day {"day":"2031-11-24T00:00:00"}          => 2031-11-24
                clock {"time":"7:30 pm"}                   => 19:30
                clock {"time":"12 a.m."}                   => 00:00
                meet {"start":"Nov 24, 2031 at 9:05 AM"}   => 2031-11-24T09:05
                stamp {"moment":"2031-11-24T09:00+01:00"}  => 2031-11-24T08:00:00Z
                stamp {"moment":"2031-11-24 09:00:00.5 +0530"} => 2031-11-24T03:30:00.500Z
                stamp {"moment":"Mon, 24 Nov 2031 09:00:00 GMT"} => 2031-11-24T09:00:00Z
                stamp {"moment":"2031-11-24 09:00 Europe/Paris"} => 2031-11-24T08:00:00Z
                """);
    }

    @Test
    void noPartOfADateIsDroppedOrMadeUp() {
        CALLS.check("""
                day {"day":"4.11.2031"}                    => refused: ambiguous
                day {"day":"24/11/31"}                     => refused: day & 2030-01-31
                day {"day":"2031-02-30"}                   => refused: day
                day {"day":"November 24"}                  => refused: day
                day {"day":"tomorrow"}                     => refused: day
                day {"day":"Tuesday, 24 November 2031"}    => refused: day of the week
                day {"day":20311124}                       => refused: got a number
                day {"day":"2031-11-24T09:00"}             => refused: time would be dropped
                day {"day":"2031-11-24T00:00:00Z"}         => refused: offset would be dropped
                clock {"time":"09:00+01:00"}               => refused: offset would be dropped
                clock {"time":"13:00 pm"}                  => refused: time
                meet {"start":"2031-11-24"}                => refused: time is missing
                stamp {"moment":"2031-11-24 09:00"}        => refused: offset is missing
                stamp {"moment":"2031-11-24 09:00 CST"}    => refused: not an offset
                stamp {"moment":"2031-10-26 02:30 Europe/Paris"} => refused: exactly once
                stamp {"moment":1953277200}                => refused: got a number
                """);
    }

    @Test
    void oneResultListsEveryProblemAndQuotesNoValue() {
        assertThat(CALLS.outcome("order", """
                {"lines":[{"sku":null,"quantity":"hunter2"},{"skew":"b","quantity":2.5}],"rush":true}""")).isEqualTo("""
                refused: Tool order did not run. Correct these problems and call it again:
                - lines[0].sku: expected a string, but got null
                - lines[0].quantity: expected an integer; send plain digits, without a unit or thousands separators
                - lines[1].skew: unknown key; the nearest is sku, and allowed are sku, quantity
                - lines[1].quantity: expected an integer; it must have no fraction
                - lines[1].sku: is required; expected a string
                - rush: unknown key; the nearest is lines""");
    }
}
