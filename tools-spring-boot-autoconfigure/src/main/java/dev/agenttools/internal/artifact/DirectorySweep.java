package dev.agenttools.internal.artifact;

import dev.agenttools.ArtifactStore.Metadata;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.TreeMap;
import java.util.regex.Pattern;

/**
 * One pass over the files of a {@link DirectoryArtifactStore}, in bounded memory. It remembers only the oldest files.
 * If removing those is not enough, a histogram of size by age tells the next pass which files to remove as it lists.
 */
final class DirectorySweep {

    private static final Pattern NAME = Pattern.compile("[0-9a-f]{64}\\.(artifact|draft)");
    private static final Duration ABANDONED_AFTER = Duration.ofHours(1);
    private static final Comparator<Stored> OLDEST_FIRST =
            Comparator.comparing(Stored::created).thenComparing(Stored::written);
    private static final int MAX_REMEMBERED = 2_000;

    private final PriorityQueue<Stored> oldest = new PriorityQueue<>(OLDEST_FIRST.reversed());
    private TreeMap<Long, Long> sizeByPeriod = new TreeMap<>();
    private long periodMillis = 1;
    private long total;

    private DirectorySweep() {}

    static void run(Path directory, Instant createdBefore, long maxTotalSize) throws IOException {
        Instant cutoff = createdBefore;
        while (true) {
            DirectorySweep pass = new DirectorySweep();
            pass.list(directory, cutoff);
            if (pass.removeOldest(maxTotalSize)) {
                return;
            }
            cutoff = pass.cutoffFor(maxTotalSize);
        }
    }

    private void list(Path directory, Instant createdBefore) throws IOException {
        try (DirectoryStream<Path> files = Files.newDirectoryStream(
                directory, file -> NAME.matcher(file.getFileName().toString()).matches())) {
            for (Path file : files) {
                Stored artifact = inspect(file).orElse(null);
                if (artifact != null && artifact.created().isBefore(createdBefore)) {
                    Files.deleteIfExists(file);
                } else if (artifact != null) {
                    count(artifact);
                }
            }
        }
    }

    private void count(Stored artifact) {
        total += artifact.size();
        oldest.add(artifact);
        if (oldest.size() > MAX_REMEMBERED) {
            oldest.remove();
        }
        sizeByPeriod.merge(Math.floorDiv(artifact.created().toEpochMilli(), periodMillis), artifact.size(), Long::sum);
        if (sizeByPeriod.size() > MAX_REMEMBERED) {
            TreeMap<Long, Long> coarser = new TreeMap<>();
            sizeByPeriod.forEach((period, size) -> coarser.merge(Math.floorDiv(period, 2), size, Long::sum));
            sizeByPeriod = coarser;
            periodMillis *= 2;
        }
    }

    /** Returns whether the sweep is finished. */
    private boolean removeOldest(long maxTotalSize) throws IOException {
        long left = total;
        for (Stored artifact : oldest.stream().sorted(OLDEST_FIRST).toList()) {
            if (left > maxTotalSize) {
                Files.deleteIfExists(artifact.file());
                left -= artifact.size();
            }
        }
        return left <= maxTotalSize || oldest.size() < MAX_REMEMBERED;
    }

    /** The start of the period in which enough has been removed. Every artifact before it has to go. */
    private Instant cutoffFor(long maxTotalSize) {
        long left = total;
        for (Map.Entry<Long, Long> period : sizeByPeriod.entrySet()) {
            left -= period.getValue();
            if (left <= maxTotalSize) {
                return Instant.ofEpochMilli(period.getKey() * periodMillis);
            }
        }
        return Instant.MAX;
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
            if (file.toString().endsWith(DirectoryArtifactStore.DRAFT)) {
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

    private record Stored(Path file, Instant created, Instant written, long size) {}
}
