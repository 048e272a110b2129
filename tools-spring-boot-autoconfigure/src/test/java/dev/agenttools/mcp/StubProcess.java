package dev.agenttools.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** An MCP server over stdio that does one thing at a time. It uses the JDK alone, so that it starts quickly. */
final class StubProcess {

    static final String INITIALIZED = """
            "result":{"protocolVersion":"2025-11-25","capabilities":{"tools":{"listChanged":true}},\
            "serverInfo":{"name":"stub","version":"1"}}""";

    private static final Pattern REQUEST =
            Pattern.compile("\"method\":\"([^\"]+)\",\"id\":(\"[^\"]+\"|\\d+)(?:,\"params\":\\{\"name\":\"(\\w+)\")?");

    private StubProcess() {}

    /** The settings that make this the connection {@code local}. */
    static String[] connection() throws Exception {
        String key = "spring.ai.mcp.client.stdio.connections.local.";
        Path classes = Path.of(StubProcess.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI());
        return new String[] {
            key + "command=" + Path.of(System.getProperty("java.home"), "bin", "java"),
            key + "args=-XX:TieredStopAtLevel=1,-cp," + classes + "," + StubProcess.class.getName()
        };
    }

    public static void main(String[] args) throws Exception {
        PrintStream out = new PrintStream(System.out, true, UTF_8);
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        List<String> tools = new ArrayList<>(List.of("die", "env", "freeze", "greet", "grow", "pid"));
        out.println("Stub server is listening");
        for (String line = in.readLine(); line != null; line = in.readLine()) {
            Matcher request = REQUEST.matcher(line);
            if (!request.find()) {
                continue;
            }
            String answer = switch (request.group(request.group(3) != null ? 3 : 1)) {
                case "initialize" ->
                    System.getenv("STATELESS") == null ? INITIALIZED : "\"error\":{\"code\":-32022,\"message\":\"No\"}";
                case "server/discover" -> """
                        "result":{"supportedVersions":["2026-07-28"],"capabilities":{"tools":{}}}""";
                case "tools/list" ->
                    "\"result\":{\"tools\":"
                            + tools.stream()
                                    .map(name -> "{\"name\":\"" + name + "\",\"description\":\"Stub\"}")
                                    .toList()
                            + "}";
                case "die" -> {
                    System.err.println("Out of memory");
                    Runtime.getRuntime().halt(1);
                    yield "";
                }
                case "freeze" -> {
                    new CountDownLatch(1).await();
                    yield "";
                }
                case "grow" -> {
                    tools.set(tools.indexOf("grow"), "grown");
                    out.println("{\"jsonrpc\":\"2.0\",\"method\":\"notifications/tools/list_changed\"}");
                    yield text("done");
                }
                case "env" -> text(String.join(" ", System.getenv().keySet()));
                case "pid" -> text(String.valueOf(ProcessHandle.current().pid()));
                default -> text("Grüß dich 😀");
            };
            out.println("{\"jsonrpc\":\"2.0\",\"id\":" + request.group(2) + "," + answer + "}");
        }
    }

    private static String text(String text) {
        return "\"result\":{\"content\":[{\"type\":\"text\",\"text\":\"" + text + "\"}]}";
    }
}
