package example.reactive;

import static org.assertj.core.api.Assertions.assertThat;

import dev.agenttools.test.ScriptedChatModel;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.test.context.SpringBootTest.WebEnvironment;
import org.springframework.boot.test.web.server.LocalServerPort;
import org.springframework.context.annotation.Import;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.web.client.RestClient;

@SpringBootTest(webEnvironment = WebEnvironment.RANDOM_PORT)
@Import(ScriptedChatModel.class)
class ReactiveTests {

    @LocalServerPort
    private int port;

    @Autowired
    private ScriptedChatModel model;

    @Autowired
    private DatabaseClient database;

    @ParameterizedTest
    @CsvSource({"alice, north", "alice, south", "bob, south"})
    void userAndTenantOfTheReactorContextReachTheCall(String user, String branch) {
        assertThat(chat(user, branch, "whoAmI", "{}")).isEqualTo("\"" + user + " at " + branch + "\"");
        assertThat(get(user, branch, "/tools/whoAmI")).isEqualTo(user + " at " + branch);
    }

    @Test
    void monoOfAToolSeesTheAuthentication() {
        assertThat(chat("alice", "north", "signedIn", "{}")).isEqualTo("\"alice\"");
        assertThat(chat("bob", "north", "signedIn", "{}")).contains("permission_denied");
    }

    @Test
    void endpointThatIsAToolStillAnswers() {
        assertThat(get("alice", "north", "/signed-in")).isEqualTo("alice");
    }

    @Test
    void transactionalMonoCommitsOrRollsBack() {
        assertThat(chat("alice", "north", "saveNote", "{\"text\":\"kept\",\"fail\":false}"))
                .isEqualTo("1");
        assertThat(chat("alice", "north", "saveNote", "{\"text\":\"lost\",\"fail\":true}"))
                .contains("was not kept");

        assertThat(database.sql("select text from note")
                        .mapValue(String.class)
                        .all()
                        .toIterable())
                .containsExactly("kept");
    }

    /** What the model reads when it calls the tool. */
    private String chat(String user, String branch, String tool, String arguments) {
        model.reset().thenCall(tool, arguments).thenSay("Done.");
        assertThat(get(user, branch, "/chat")).isEqualTo("Done.");
        return model.toolResponses().get(0);
    }

    private String get(String user, String branch, String path) {
        return RestClient.create()
                .get()
                .uri("http://127.0.0.1:" + port + path)
                .headers(headers -> headers.setBasicAuth(user, user))
                .header("X-Branch", branch)
                .retrieve()
                .body(String.class);
    }
}
