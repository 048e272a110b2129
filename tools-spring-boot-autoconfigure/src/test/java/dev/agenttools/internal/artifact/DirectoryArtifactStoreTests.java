package dev.agenttools.internal.artifact;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.agenttools.ArtifactStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.util.FileSystemUtils;

class DirectoryArtifactStoreTests extends ArtifactStoreContract {

    private Path directory;

    @BeforeEach
    void chooseDirectory(@TempDir Path parent) {
        directory = parent.resolve("artifacts");
    }

    @Override
    protected ArtifactStore store() {
        return DirectoryArtifactStore.in(directory);
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void onlyTheUserCanReadAndNoNameGivesAnIdAway() throws IOException {
        String id = put(store(), TEXT, NOW);

        assertThat(Files.getPosixFilePermissions(directory)).isEqualTo(PosixFilePermissions.fromString("rwx------"));
        assertThat(files()).singleElement().satisfies(file -> {
            assertThat(Files.getPosixFilePermissions(file)).isEqualTo(PosixFilePermissions.fromString("rw-------"));
            assertThat(file.toString()).doesNotContain(id);
        });
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void directoryInASharedPlaceIsRefusedUnlessItIsPrivate() throws IOException {
        PrivateDirectory shared = new PrivateDirectory(directory, true);
        assertThat(shared.get()).isDirectory();

        Path link = Files.createSymbolicLink(directory.resolveSibling("link"), directory);
        assertThatIOException().isThrownBy(new PrivateDirectory(link, true)::get);

        Files.setPosixFilePermissions(directory, PosixFilePermissions.fromString("rwxr-xr-x"));
        assertThatIOException().isThrownBy(shared::get).withMessageContaining("agent.tools.artifacts.directory");
    }

    @Test
    void sweepOfMoreFilesThanItRemembersKeepsExactlyTheNewest() throws IOException {
        ArtifactStore store = store();
        List<String> ids = new ArrayList<>();
        for (int i = 0; i < 4500; i++) {
            ids.add(put(store, TEXT, NOW.plusMillis(7L * i)));
        }

        store.sweep(NOW, 101L * TEXT.length);

        assertThat(files()).hasSize(101);
        for (String id : ids.subList(4399, 4500)) {
            assertThat(store.find(id)).isPresent();
        }
    }

    @Test
    void sweepLeavesFilesThatTheStoreDidNotWrite() throws IOException {
        Files.createDirectories(directory.resolve("c".repeat(64) + ".artifact"));
        for (String name : List.of("notes.txt", "a".repeat(64) + ".artifact", "b".repeat(64) + ".draft")) {
            Files.setLastModifiedTime(
                    Files.writeString(directory.resolve(name), "mine ".repeat(100)), FileTime.from(LONG_AGO));
        }
        List<Path> foreign = files();
        put(store(), TEXT, NOW);

        store().sweep(NOW.plusSeconds(1), 0);

        assertThat(files()).containsExactlyInAnyOrderElementsOf(foreign);
    }

    @Test
    void processKilledInMidWriteLeavesNothingReadableAndItsDraftIsSweptLater() throws Exception {
        String id = newId();
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        ProcessBuilder command = new ProcessBuilder(java, HalfWriter.class.getName(), directory.toString(), id);
        command.environment().put("CLASSPATH", System.getProperty("java.class.path"));
        Process writer = command.start();
        try {
            assertThat(writer.inputReader().lines().anyMatch("written"::equals)).isTrue();
        } finally {
            writer.destroyForcibly().waitFor();
        }

        assertThat(store().find(id)).isEmpty();
        assertThatIOException().isThrownBy(() -> read(store(), id, 0));

        Files.setLastModifiedTime(files().get(0), FileTime.from(LONG_AGO));
        store().sweep(LONG_AGO, Long.MAX_VALUE);
        assertThat(files()).isEmpty();
    }

    @Test
    void fileThatIsShortOrOfAnotherVersionIsNotFoundButStillExpires() throws IOException {
        String id = put(store(), TEXT, NOW);
        Path file = files().get(0);
        byte[] bytes = Files.readAllBytes(file);

        Files.write(file, Arrays.copyOf(bytes, bytes.length - 1));
        assertThat(store().find(id)).isEmpty();

        bytes["agent-tools-artifact".length()] = 2;
        Files.write(file, bytes);
        assertThat(store().find(id)).isEmpty();

        store().sweep(Files.getLastModifiedTime(file).toInstant().plusSeconds(1), Long.MAX_VALUE);
        assertThat(files()).isEmpty();
    }

    @Test
    void directoryThatWasRemovedIsMadeAgain() throws IOException {
        ArtifactStore store = store();
        put(store, TEXT, NOW);
        FileSystemUtils.deleteRecursively(directory);

        assertThat(read(store, put(store, TEXT, NOW), 0)).isEqualTo(TEXT);
    }

    private List<Path> files() throws IOException {
        try (Stream<Path> files = Files.list(directory)) {
            return files.toList();
        }
    }

    static final class HalfWriter {

        public static void main(String[] args) throws IOException {
            DirectoryArtifactStore.in(Path.of(args[0])).create(args[1]).write(new byte[100], 0, 100);
            System.out.println("written");
            System.in.read();
        }
    }
}
