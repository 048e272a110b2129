package dev.agenttools.internal.mcp;

import dev.agenttools.InvalidToolException;
import dev.agenttools.internal.redaction.Redactor;
import io.modelcontextprotocol.client.McpClient;
import io.modelcontextprotocol.client.McpSyncClient;
import io.modelcontextprotocol.client.transport.ServerParameters;
import io.modelcontextprotocol.spec.McpClientTransport;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ThreadFactory;
import java.util.function.Function;
import java.util.stream.Stream;
import org.springframework.ai.mcp.McpToolFilter;
import org.springframework.ai.mcp.annotation.spring.ClientMcpSyncHandlersRegistry;
import org.springframework.ai.mcp.client.common.autoconfigure.McpClientAutoConfiguration;
import org.springframework.ai.mcp.client.common.autoconfigure.NamedClientMcpTransport;
import org.springframework.ai.mcp.client.common.autoconfigure.configurer.McpSyncClientConfigurer;
import org.springframework.ai.mcp.client.common.autoconfigure.properties.McpClientCommonProperties;
import org.springframework.ai.mcp.client.common.autoconfigure.properties.McpStdioClientProperties;
import org.springframework.ai.mcp.customizer.McpClientCustomizer;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.support.DefaultListableBeanFactory;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.core.ParameterizedTypeReference;
import org.springframework.core.ResolvableType;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;

/**
 * Makes connections to the servers that are configured for Spring AI, with the application's customizers. Spring AI's
 * own clients are of no use here, because a transport that has failed cannot be connected again.
 */
final class ConnectionFactory {

    private static final ResolvableType TRANSPORTS =
            ResolvableType.forClassWithGenerics(List.class, NamedClientMcpTransport.class);

    /** A tool's timeout and the connect timeout bound every request, and the SDK's must not come first. */
    private static final Duration NEVER = Duration.ofDays(36_500);

    private final ConfigurableListableBeanFactory beans;
    private final Map<String, Function<SessionGuard, McpClientTransport>> transports = new TreeMap<>();
    private final McpClientCommonProperties properties = new McpClientCommonProperties();
    private final McpSyncClientConfigurer configurer;
    private final McpToolFilter filter;

    ConnectionFactory(ConfigurableListableBeanFactory beans) {
        this.beans = beans;
        this.filter = beans.getBeanProvider(McpToolFilter.class).getIfAvailable(() -> (server, tool) -> true);
        McpClientCustomizer<McpClient.SyncSpec> untimed =
                (name, client) -> client.requestTimeout(NEVER).initializationTimeout(NEVER);
        this.configurer = new McpSyncClientConfigurer(Stream.concat(
                        beans.getBeanProvider(
                                        new ParameterizedTypeReference<McpClientCustomizer<McpClient.SyncSpec>>() {})
                                .orderedStream(),
                        Stream.of(untimed))
                .toList());
        properties.setInitialized(false);
        beans.getBeanProvider(McpClientCommonProperties.class).ifAvailable(configured -> {
            properties.setName(configured.getName());
            properties.setVersion(configured.getVersion());
        });
        findTransports();
    }

    static ThreadFactory threads(String server) {
        CustomizableThreadFactory threads = new CustomizableThreadFactory("agent-tools-mcp-" + server + "-");
        threads.setDaemon(true);
        return threads;
    }

    /** The servers' names, sorted. */
    Set<String> names() {
        return transports.keySet();
    }

    Connection create(String server, Runnable onToolsChanged, Runnable onTransportError) {
        SessionGuard session = new SessionGuard();
        return new Connection(
                Objects.requireNonNull(transports.get(server)).apply(session),
                session,
                transport -> client(server, transport),
                filter,
                onToolsChanged,
                onTransportError,
                beans.getBean(Redactor.class));
    }

    private void findTransports() {
        for (String bean : beans.getBeanNamesForType(TRANSPORTS)) {
            for (NamedClientMcpTransport named : transportsIn(beans.getBean(bean))) {
                if (transports.put(named.name(), session -> fresh(bean, named.name(), session)) != null) {
                    throw new InvalidToolException(
                            "spring.ai.mcp.client",
                            "Two connections are named '" + named.name() + "', so their tools would be mixed up.",
                            "Rename one of them.");
                }
            }
        }
        beans.getBeanProvider(McpStdioClientProperties.class)
                .ifAvailable(stdio -> stdio.toServerParameters().forEach(this::addProcess));
    }

    private void addProcess(String name, ServerParameters server) {
        transports.put(name, session -> new StdioTransport(server, threads(name)));
    }

    /** Runs the bean's factory method again, in a factory of its own that the application never sees. */
    private McpClientTransport fresh(String bean, String server, SessionGuard session) {
        DefaultListableBeanFactory scratch = new DefaultListableBeanFactory(beans);
        scratch.copyConfigurationFrom(beans);
        scratch.registerSingleton(SessionGuard.class.getName(), session.asCustomizer());
        scratch.registerBeanDefinition(
                bean, ((RootBeanDefinition) beans.getMergedBeanDefinition(bean)).cloneBeanDefinition());
        return transportsIn(scratch.getBean(bean)).stream()
                .filter(named -> named.name().equals(server))
                .findFirst()
                .orElseThrow()
                .transport();
    }

    /** Has Spring AI build the client, so that its annotated handlers for logging, sampling and the like apply. */
    private McpSyncClient client(String server, McpClientTransport transport) {
        ObjectProvider<List<NamedClientMcpTransport>> one = new ObjectProvider<>() {
            @Override
            public Stream<List<NamedClientMcpTransport>> stream() {
                return Stream.of(List.of(new NamedClientMcpTransport(server, transport)));
            }
        };
        return new McpClientAutoConfiguration()
                .mcpSyncClients(configurer, properties, one, beans.getBeanProvider(ClientMcpSyncHandlersRegistry.class))
                .get(0);
    }

    private static List<NamedClientMcpTransport> transportsIn(Object bean) {
        return ((List<?>) bean)
                .stream().map(NamedClientMcpTransport.class::cast).toList();
    }
}
