package dev.agenttools.internal.artifact;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.agenttools.ArtifactStore;
import dev.agenttools.ArtifactStore.Draft;
import dev.agenttools.ArtifactStore.Metadata;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

/** What every {@link ArtifactStore} promises. A store's tests extend this. */
public abstract class ArtifactStoreContract {

    protected static final Instant NOW = Instant.now().truncatedTo(ChronoUnit.MILLIS);
    protected static final Instant LONG_AGO = NOW.minus(1000, ChronoUnit.DAYS);
    protected static final byte[] TEXT = "gr\u00fc\u00df \u0000 dich\n".getBytes(UTF_8);

    private static final int LARGE = 3 * 1024 * 1024 + 17;

    /** Returns a store on this test's storage, which starts empty. Each call is like another instance or a restart. */
    protected abstract ArtifactStore store();

    @Test
    protected void committedArtifactIsFoundUnchangedByAnotherInstance() throws IOException {
        String id = put(store(), TEXT, NOW);

        ArtifactStore other = store();
        assertThat(other.find(id)).contains(metadata(TEXT.length, NOW));
        assertThat(read(other, id, 0)).isEqualTo(TEXT);
    }

    @Test
    protected void unknownIdIsNotFoundAndCannotBeRead() throws IOException {
        ArtifactStore store = store();
        put(store, TEXT, NOW);

        assertThat(store.find(newId())).isEmpty();
        assertThatIOException().isThrownBy(() -> read(store, newId(), 0));
    }

    @Test
    protected void emptyArtifactIsKept() throws IOException {
        ArtifactStore store = store();
        String id = put(store, new byte[0], NOW);

        assertThat(store.find(id)).contains(metadata(0, NOW));
        assertThat(read(store, id, 0)).isEmpty();
    }

    @Test
    protected void contentWrittenInAnyPiecesIsReadFromAnyOffset() throws IOException {
        ArtifactStore store = store();
        byte[] content = randomBytes(LARGE);
        Random random = new Random(1);
        String id = newId();
        try (Draft draft = store.create(id)) {
            byte[] reused = new byte[700_001];
            for (int at = 0; at < content.length; ) {
                int length = Math.min(content.length - at, random.nextInt(random.nextBoolean() ? 3 : 700_000));
                System.arraycopy(content, at, reused, 1, length);
                draft.write(reused, 1, length);
                at += length;
            }
            draft.commit(metadata(content.length, NOW));
        }

        for (int offset : new int[] {0, 1, (1 << 16) - 1, 1 << 18, 1 << 20, (1 << 20) + 1, LARGE - 1, LARGE}) {
            assertThat(Arrays.mismatch(read(store, id, offset), Arrays.copyOfRange(content, offset, LARGE)))
                    .as("first difference when read from %d", offset)
                    .isEqualTo(-1);
        }
        assertThat(read(store, id, 2L * LARGE)).isEmpty();
    }

    @Test
    protected void draftIsInvisibleUntilItIsCommitted() throws IOException {
        ArtifactStore store = store();
        String id = newId();
        try (Draft draft = store.create(id)) {
            draft.write(randomBytes(LARGE), 0, LARGE);
            assertThat(store().find(id)).isEmpty();
            assertThatIOException().isThrownBy(() -> read(store, id, 0));

            draft.commit(metadata(LARGE, NOW));
            assertThat(store().find(id)).isPresent();
        }
    }

    @Test
    protected void draftThatIsClosedWithoutACommitIsGone() throws IOException {
        ArtifactStore store = store();
        String id = newId();
        try (Draft draft = store.create(id)) {
            draft.write(randomBytes(LARGE), 0, LARGE);
        }

        assertThat(store.find(id)).isEmpty();
        assertThatIOException().isThrownBy(() -> read(store, id, 0));
    }

    @Test
    protected void sweepRemovesOnlyWhatWasCreatedBeforeTheMoment() throws IOException {
        ArtifactStore store = store();
        String expired = put(store, TEXT, NOW.minusMillis(1));
        String kept = put(store, TEXT, NOW);

        store.sweep(NOW, Long.MAX_VALUE);

        assertThat(store.find(expired)).isEmpty();
        assertThatIOException().isThrownBy(() -> read(store, expired, 0));
        assertThat(read(store, kept, 0)).isEqualTo(TEXT);
    }

    @Test
    protected void sweepRemovesTheOldestUntilTheRestFits() throws IOException {
        ArtifactStore store = store();
        String middle = put(store, randomBytes(300), NOW.minusSeconds(2));
        String newest = put(store, randomBytes(200), NOW.minusSeconds(1));
        String oldest = put(store, randomBytes(100), NOW.minusSeconds(3));

        store.sweep(LONG_AGO, 600);
        assertThat(store.find(oldest)).isPresent();

        store.sweep(LONG_AGO, 500);
        assertThat(store.find(oldest)).isEmpty();
        assertThat(store.find(middle)).isPresent();

        store.sweep(LONG_AGO, 499);
        assertThat(store.find(middle)).isEmpty();
        assertThat(store.find(newest)).isPresent();
    }

    @Test
    protected void sweepSparesADraftThatIsBeingWritten() throws IOException {
        ArtifactStore store = store();
        byte[] content = randomBytes(LARGE);
        String id = newId();
        try (Draft draft = store.create(id)) {
            draft.write(content, 0, LARGE - 5);
            store().sweep(NOW.plus(1, ChronoUnit.DAYS), 0);
            draft.write(content, LARGE - 5, 5);
            draft.commit(metadata(LARGE, NOW));
        }

        assertThat(Arrays.mismatch(read(store, id, 0), content)).isEqualTo(-1);
    }

    @Test
    protected void artifactThatIsSweptWhileItIsReadNeverEndsEarly() throws IOException {
        ArtifactStore store = store();
        String id = put(store, randomBytes(LARGE), NOW);
        try (InputStream in = store.open(id, 0)) {
            assertThat(in.readNBytes(10)).hasSize(10);
            store.sweep(LONG_AGO, 0);
            int rest;
            try {
                rest = in.readAllBytes().length;
            } catch (IOException allowed) {
                return;
            }
            assertThat(rest).isEqualTo(LARGE - 10);
        }
    }

    @Test
    protected void instancesWriteAndSweepAtOnceWithoutLosingWhatIsDue() throws Exception {
        List<Callable<List<String>>> instances = new ArrayList<>();
        for (int i = 0; i < 4; i++) {
            ArtifactStore store = store();
            instances.add(() -> {
                List<String> ids = new ArrayList<>();
                for (int round = 0; round < 10; round++) {
                    put(store, TEXT, LONG_AGO);
                    ids.add(put(store, TEXT, NOW));
                    store.sweep(NOW, Long.MAX_VALUE);
                }
                return ids;
            });
        }

        ExecutorService threads = Executors.newFixedThreadPool(instances.size());
        try {
            ArtifactStore store = store();
            for (Future<List<String>> ids : threads.invokeAll(instances)) {
                for (String id : ids.get()) {
                    assertThat(read(store, id, 0)).isEqualTo(TEXT);
                }
            }
        } finally {
            threads.shutdownNow();
        }
    }

    protected static String put(ArtifactStore store, byte[] content, Instant created) throws IOException {
        String id = newId();
        try (Draft draft = store.create(id)) {
            draft.write(content, 0, content.length);
            draft.commit(metadata(content.length, created));
        }
        return id;
    }

    protected static byte[] read(ArtifactStore store, String id, long offset) throws IOException {
        try (InputStream in = store.open(id, offset)) {
            return in.readAllBytes();
        }
    }

    protected static String newId() {
        return UUID.randomUUID().toString().replace("-", "");
    }

    private static Metadata metadata(long size, Instant created) {
        return new Metadata("0123456789abcdef".repeat(4), created, size, size / 3);
    }

    private static byte[] randomBytes(int size) {
        byte[] bytes = new byte[size];
        new Random(size).nextBytes(bytes);
        return bytes;
    }
}
