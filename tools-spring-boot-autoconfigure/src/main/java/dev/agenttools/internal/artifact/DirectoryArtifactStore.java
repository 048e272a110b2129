package dev.agenttools.internal.artifact;

import dev.agenttools.ArtifactStore;
import dev.agenttools.internal.support.Keys;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Instant;
import java.util.Optional;

/** The default store: one file per artifact, named by a digest of its id and renamed into place when complete. */
public final class DirectoryArtifactStore implements ArtifactStore {

    static final String DRAFT = ".draft";

    private static final String COMPLETE = ".artifact";

    private final PrivateDirectory directory;

    private DirectoryArtifactStore(PrivateDirectory directory) {
        this.directory = directory;
    }

    /** A store in a directory, which is created when it is first needed. */
    public static DirectoryArtifactStore in(Path directory) {
        return new DirectoryArtifactStore(new PrivateDirectory(directory, false));
    }

    /** A store under the temporary directory, which this user's application finds again after a restart. */
    public static DirectoryArtifactStore temporary(String application) {
        String name = Keys.of(System.getProperty("user.name"), System.getProperty("user.dir"), application);
        Path path = Path.of(System.getProperty("java.io.tmpdir"), "agent-tools-artifacts-" + name.substring(0, 16));
        return new DirectoryArtifactStore(new PrivateDirectory(path, true));
    }

    @Override
    public Draft create(String id) throws IOException {
        Path target = fileOf(id);
        Path path = directory.createFile(Keys.of(id) + DRAFT);
        try {
            Files.write(path, ArtifactFile.draftHeader());
            return new FileDraft(path, target);
        } catch (IOException ex) {
            Files.deleteIfExists(path);
            throw ex;
        }
    }

    @Override
    public Optional<Metadata> find(String id) throws IOException {
        try {
            return ArtifactFile.metadata(fileOf(id));
        } catch (NoSuchFileException ex) {
            return Optional.empty();
        }
    }

    @Override
    public InputStream open(String id, long offset) throws IOException {
        FileInputStream in = new FileInputStream(fileOf(id).toFile());
        try {
            in.getChannel().position(ArtifactFile.HEADER_SIZE + offset);
            return in;
        } catch (IOException ex) {
            in.close();
            throw ex;
        }
    }

    @Override
    public void sweep(Instant createdBefore, long maxTotalSize) throws IOException {
        DirectorySweep.run(directory.get(), createdBefore, maxTotalSize);
    }

    private Path fileOf(String id) throws IOException {
        return directory.get().resolve(Keys.of(id) + COMPLETE);
    }

    private static final class FileDraft implements Draft {

        private final Path path;
        private final Path target;
        private final RandomAccessFile file;

        FileDraft(Path path, Path target) throws IOException {
            this.path = path;
            this.target = target;
            this.file = new RandomAccessFile(path.toFile(), "rw");
            file.seek(ArtifactFile.HEADER_SIZE);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            file.write(bytes, offset, length);
        }

        @Override
        public void commit(Metadata metadata) throws IOException {
            file.seek(0);
            file.write(ArtifactFile.header(metadata));
            file.close();
            Files.move(path, target, StandardCopyOption.ATOMIC_MOVE);
        }

        @Override
        public void close() throws IOException {
            try {
                file.close();
            } finally {
                Files.deleteIfExists(path);
            }
        }
    }
}
