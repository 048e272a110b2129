package dev.agenttools.internal.redaction;

import java.util.ConcurrentModificationException;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import org.springframework.boot.env.PropertySourceInfo;
import org.springframework.core.env.CompositePropertySource;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.EnumerablePropertySource;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.PropertySource;
import org.springframework.core.env.SystemEnvironmentPropertySource;

/**
 * The values of the application's secrets, kept up to date. Spring has no event for a changed property, so each use
 * compares a checksum of the property sources. It resolves no placeholder for that, since some ask a remote vault.
 */
final class OwnSecrets implements Supplier<Set<String>> {

    /** A replaced secret may still be valid, so it stays masked until this many later ones were replaced. */
    private static final int MOST_RETIRED = 256;

    private record Snapshot(int checksum, Set<String> values) {}

    private final ConfigurableEnvironment environment;
    private final SecretNames names;
    private final Set<String> declared;

    /** The retired values, oldest first, and then the current ones. */
    private final Set<String> seen = new LinkedHashSet<>();

    private volatile Snapshot snapshot = new Snapshot(0, Set.of());

    OwnSecrets(ConfigurableEnvironment environment, SecretNames names, Set<String> declared) {
        this.environment = environment;
        this.names = names;
        this.declared = Set.copyOf(declared);
        reload();
    }

    /** The same instance for as long as the values are the same. */
    @Override
    public Set<String> get() {
        try {
            if (checksum(environment.getPropertySources()) != snapshot.checksum()) {
                reload();
            }
        } catch (ConcurrentModificationException refreshInProgress) {
            // The stored checksum is still the old one, so the next use reads the finished source.
        }
        return snapshot.values();
    }

    private synchronized void reload() {
        int checksum = checksum(environment.getPropertySources());
        Set<String> current = EnvironmentSecrets.of(environment, names);
        seen.removeAll(current);
        seen.stream().limit(Math.max(0, seen.size() - MOST_RETIRED)).toList().forEach(seen::remove);
        seen.addAll(current);
        Set<String> values = new HashSet<>(declared);
        values.addAll(seen);
        snapshot = new Snapshot(checksum, values.equals(snapshot.values()) ? snapshot.values() : values);
    }

    private static int checksum(Iterable<PropertySource<?>> sources) {
        int sum = 0;
        for (PropertySource<?> source : sources) {
            sum = 31 * sum + System.identityHashCode(source) + contentChecksum(source);
        }
        return sum;
    }

    private static int contentChecksum(PropertySource<?> source) {
        if (source instanceof SystemEnvironmentPropertySource
                || (source instanceof PropertySourceInfo info && info.isImmutable())) {
            return 0;
        }
        if (source instanceof CompositePropertySource composite) {
            return checksum(composite.getPropertySources());
        }
        int sum = 0;
        if (source instanceof MapPropertySource map) {
            for (Map.Entry<?, ?> entry : map.getSource().entrySet()) {
                sum += entry.hashCode();
            }
        } else if (source instanceof EnumerablePropertySource<?> properties) {
            for (String name : properties.getPropertyNames()) {
                sum += name.hashCode() ^ Objects.hashCode(source.getProperty(name));
            }
        }
        return sum;
    }
}
