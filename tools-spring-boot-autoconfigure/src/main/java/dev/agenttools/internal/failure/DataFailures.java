package dev.agenttools.internal.failure;

import static java.util.Map.entry;

import dev.agenttools.ToolFailureClassifier;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Classifies the exceptions of data access by their nearest listed type. It goes by name, as all are optional. */
final class DataFailures implements ToolFailureClassifier {

    private static final String DAO = "org.springframework.dao.";

    private static final Map<String, Kind> KINDS = Map.ofEntries(
            entry(DAO + "EmptyResultDataAccessException", Kind.NOT_FOUND),
            entry("org.springframework.orm.ObjectRetrievalFailureException", Kind.NOT_FOUND),
            entry("jakarta.persistence.EntityNotFoundException", Kind.NOT_FOUND),
            entry("jakarta.persistence.NoResultException", Kind.NOT_FOUND),
            entry(DAO + "PermissionDeniedDataAccessException", Kind.REFUSED),
            entry(DAO + "DataIntegrityViolationException", Kind.INVALID),
            entry(DAO + "DuplicateKeyException", Kind.CONFLICT),
            entry(DAO + "TransientDataAccessException", Kind.BUSY),
            entry(DAO + "TransientDataAccessResourceException", Kind.UNAVAILABLE),
            entry(DAO + "RecoverableDataAccessException", Kind.UNAVAILABLE),
            // Spring files this as not transient, but it is what a lost connection or an exhausted pool gives.
            entry(DAO + "DataAccessResourceFailureException", Kind.UNAVAILABLE),
            entry("org.springframework.transaction.CannotCreateTransactionException", Kind.UNAVAILABLE),
            entry(DAO + "DataAccessException", Kind.INTERNAL));

    @Override
    public @Nullable Classification classify(Throwable failure) {
        for (Class<?> type = failure.getClass(); type != null; type = type.getSuperclass()) {
            Kind kind = KINDS.get(type.getName());
            if (kind != null) {
                return kind == Kind.INTERNAL ? Classifiers.faultUnlessCutOff(failure) : new Classification(kind);
            }
        }
        return null;
    }
}
