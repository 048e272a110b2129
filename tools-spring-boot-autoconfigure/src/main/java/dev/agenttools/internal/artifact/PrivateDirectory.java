package dev.agenttools.internal.artifact;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import java.nio.file.attribute.UserPrincipal;
import org.jspecify.annotations.Nullable;

/** A directory whose files only the application's user can read. */
final class PrivateDirectory {

    private static final String DIRECTORY_MODE = "rwx------";
    private static final String FILE_MODE = "rw-------";

    private final Path path;
    private final boolean posix;
    private final boolean inSharedPlace;
    private volatile @Nullable UserPrincipal user;

    /** In a shared place, such as the temporary directory, someone else may have made the directory first. */
    PrivateDirectory(Path path, boolean inSharedPlace) {
        this.path = path;
        this.posix = path.getFileSystem().supportedFileAttributeViews().contains("posix");
        this.inSharedPlace = inSharedPlace;
    }

    /** Returns the directory. It is made and checked on each use, because cleaners remove temporary directories. */
    Path get() throws IOException {
        if (!Files.isDirectory(path)) {
            Files.createDirectories(path, mode(DIRECTORY_MODE));
        }
        if (inSharedPlace && posix) {
            PosixFileAttributes found = Files.readAttributes(path, PosixFileAttributes.class, NOFOLLOW_LINKS);
            if (!found.isDirectory()
                    || !PosixFilePermissions.toString(found.permissions()).equals(DIRECTORY_MODE)
                    || !found.owner().equals(user())) {
                throw new IOException(
                        path + " is not private to this user. Remove it, or set agent.tools.artifacts.directory.");
            }
        }
        return path;
    }

    Path createFile(String name) throws IOException {
        return Files.createFile(get().resolve(name), mode(FILE_MODE));
    }

    private UserPrincipal user() throws IOException {
        UserPrincipal known = user;
        if (known == null) {
            // A container's user often has no name to look up.
            Path probe = Files.createTempFile("agent-tools", null);
            known = Files.getOwner(probe);
            Files.delete(probe);
            user = known;
        }
        return known;
    }

    private FileAttribute<?>[] mode(String mode) {
        return posix
                ? new FileAttribute<?>[] {PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(mode))}
                : new FileAttribute<?>[0];
    }
}
