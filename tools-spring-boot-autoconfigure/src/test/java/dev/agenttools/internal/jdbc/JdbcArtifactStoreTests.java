package dev.agenttools.internal.jdbc;

import static dev.agenttools.internal.jdbc.JdbcArtifactStore.CHUNK_SIZE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.agenttools.ArtifactStore;
import dev.agenttools.ArtifactStore.Draft;
import dev.agenttools.ArtifactStore.Metadata;
import dev.agenttools.internal.artifact.ArtifactStoreContract;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class JdbcArtifactStoreTests extends ArtifactStoreContract {

    private static final byte[] TWO_CHUNKS = new byte[2 * CHUNK_SIZE];

    @RegisterExtension
    final TestDatabase database = new TestDatabase();

    @Override
    protected ArtifactStore store() {
        return database.instance().artifacts();
    }

    @Test
    void sweepLeavesNoRowOfWhatItRemovesOrWhatWasDiscarded() throws IOException {
        put(store(), new byte[130 * CHUNK_SIZE], LONG_AGO);
        try (Draft discarded = store().create(newId())) {
            discarded.write(TWO_CHUNKS, 0, TWO_CHUNKS.length);
        }
        String kept = put(store(), TWO_CHUNKS, NOW);

        store().sweep(NOW, Long.MAX_VALUE);

        assertThat(database.count("agent_tools_artifact")).isOne();
        assertThat(database.count("agent_tools_artifact_chunk")).isEqualTo(2);
        assertThat(read(store(), kept, 0)).hasSize(TWO_CHUNKS.length);
    }

    @Test
    void abandonedDraftIsSweptAndCannotBeCommittedWithAHole() throws IOException {
        try (Draft draft = store().create(newId())) {
            draft.write(TWO_CHUNKS, 0, TWO_CHUNKS.length);
            database.execute("UPDATE agent_tools_artifact SET written_micros = written_micros - 3600000001");

            store().sweep(LONG_AGO, Long.MAX_VALUE);

            assertThatIllegalStateException()
                    .isThrownBy(() -> draft.commit(new Metadata("owner", NOW, TWO_CHUNKS.length, 1)));
        }
        assertThat(database.count("agent_tools_artifact")).isZero();
    }

    @Test
    void missingChunkFailsTheRead() throws IOException {
        String id = put(store(), TWO_CHUNKS, NOW);
        database.execute("DELETE FROM agent_tools_artifact_chunk WHERE chunk_number = 1");

        assertThatIOException().isThrownBy(() -> read(store(), id, 0));
    }

    @Test
    void sweepsAtOnceMakeRoomOnlyOnce() throws Exception {
        for (int i = 0; i < 40; i++) {
            put(store(), new byte[10], NOW.minusSeconds(i));
        }

        Together.run(8, () -> {
            store().sweep(LONG_AGO, 250);
            return true;
        });

        assertThat(database.count("agent_tools_artifact")).isEqualTo(25);
    }
}
