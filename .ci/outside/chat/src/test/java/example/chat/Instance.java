package example.chat;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The application in a JVM of its own. */
final class Instance implements AutoCloseable {

    static final String DATABASE = "jdbc:postgresql://127.0.0.1:" + System.getProperty("postgresql.port") + "/postgres";

    private static final String PASSWORD = UUID.randomUUID().toString().replace("-", "");
    private static final Pattern STARTED = Pattern.compile("Tomcat started on port (\\d+)");
    private static final HttpClient HTTP = HttpClient.newHttpClient();

    private final Path log;
    private final Process process;

    Instance(String name, ModelStub model) throws IOException {
        log = Path.of("target", "instance-" + name + ".log");
        ProcessBuilder java = new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-cp",
                System.getProperty("java.class.path"),
                ChatApplication.class.getName(),
                "--server.port=0",
                "--chat.model-url=" + model.url(),
                "--spring.datasource.url=" + DATABASE,
                "--spring.datasource.username=tools");
        java.environment().put("SPRING_DATASOURCE_PASSWORD", System.getProperty("postgresql.password"));
        java.environment().put("CHAT_PASSWORD", PASSWORD);
        java.environment().put("CHAT_KEY", base64(PASSWORD));
        process = java.redirectErrorStream(true).redirectOutput(log.toFile()).start();
    }

    CompletableFuture<String> post(String user, String path, String body) {
        HttpRequest request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port() + path))
                .header("Authorization", "Basic " + base64(user + ":" + PASSWORD))
                .header("Content-Type", "text/plain")
                .POST(HttpRequest.BodyPublishers.ofString(body))
                .build();
        return HTTP.sendAsync(request, HttpResponse.BodyHandlers.ofString()).thenApply(HttpResponse::body);
    }

    /** Sends a SIGKILL. */
    void kill() {
        process.destroyForcibly().onExit().join();
    }

    @Override
    public void close() {
        kill();
    }

    private String port() {
        return await().atMost(Duration.ofSeconds(90))
                .pollDelay(Duration.ZERO)
                .failFast(() -> !process.isAlive())
                .until(() -> STARTED.matcher(Files.readString(log)), Matcher::find)
                .group(1);
    }

    private static String base64(String text) {
        return Base64.getEncoder().encodeToString(text.getBytes(UTF_8));
    }
}
