package dev.agenttools.internal.artifact;

import dev.agenttools.ArtifactStore;
import dev.agenttools.internal.support.Keys;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** The default store: one file per artifact, named by a digest of its id and renamed into place when complete. */
public final class DirectoryArtifactStore implements ArtifactStore {

    private static final String COMPLETE = ".artifact";
    private static final String DRAFT = ".draft";
    private static final Pattern NAME = Pattern.compile("[0-9a-f]{64}\\.(artifact|draft)");
    private static final Duration ABANDONED_AFTER = Duration.ofHours(1);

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
        List<Stored> artifacts = new ArrayList<>();
        try (DirectoryStream<Path> files = Files.newDirectoryStream(
                directory.get(),
                file -> NAME.matcher(file.getFileName().toString()).matches())) {
            for (Path file : files) {
                inspect(file).ifPresent(artifacts::add);
            }
        }
        artifacts.sort(Comparator.comparing(Stored::created).thenComparing(Stored::written));
        long total = artifacts.stream().mapToLong(Stored::size).sum();
        for (Stored artifact : artifacts) {
            if (total > maxTotalSize || artifact.created().isBefore(createdBefore)) {
                Files.deleteIfExists(artifact.file());
                total -= artifact.size();
            }
        }
    }

    /** Describes a file that counts as an artifact, and removes one that is an abandoned draft. */
    private static Optional<Stored> inspect(Path file) throws IOException {
        try {
            BasicFileAttributes found =
                    Files.readAttributes(file, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
            if (!found.isRegularFile() || !Files.isReadable(file)) {
                return Optional.empty();
            }
            Instant written = found.lastModifiedTime().toInstant();
            if (file.toString().endsWith(DRAFT)) {
                // File times come from the system's clock, whichever clock the application has.
                if (written.isBefore(Instant.now().minus(ABANDONED_AFTER))
                        && (found.size() == 0 || ArtifactFile.isSigned(file))) {
                    Files.deleteIfExists(file);
                }
                return Optional.empty();
            }
            Optional<Instant> created = ArtifactFile.metadata(file).map(Metadata::created);
            return created.isPresent() || ArtifactFile.isSigned(file)
                    ? Optional.of(
                            new Stored(file, created.orElse(written), written, found.size() - ArtifactFile.HEADER_SIZE))
                    : Optional.empty();
        } catch (NoSuchFileException ex) {
            // It was committed, or another sweep came first.
            return Optional.empty();
        }
    }

    private Path fileOf(String id) throws IOException {
        return directory.get().resolve(Keys.of(id) + COMPLETE);
    }

    private record Stored(Path file, Instant created, Instant written, long size) {}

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
