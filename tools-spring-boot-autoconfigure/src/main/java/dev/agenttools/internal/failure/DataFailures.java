package dev.agenttools.internal.failure;

import static java.util.Map.entry;

import dev.agenttools.ToolFailureClassifier;
import dev.agenttools.internal.engine.Futures;
import java.sql.SQLException;
import java.util.Map;
import java.util.Objects;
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
            entry(DAO + "DataAccessException", Kind.INTERNAL),
            // Spring translates what an EntityManager throws only in a repository.
            entry("jakarta.persistence.EntityExistsException", Kind.CONFLICT),
            entry("jakarta.persistence.OptimisticLockException", Kind.BUSY),
            entry("org.hibernate.LazyInitializationException", Kind.INTERNAL));

    /** By SQLSTATE, or by its class, which is the first two characters. */
    private static final Map<String, Kind> STATES = Map.of(
            "08", Kind.UNAVAILABLE,
            "22", Kind.INVALID,
            "23", Kind.INVALID,
            "23505", Kind.CONFLICT,
            "40", Kind.BUSY,
            "42", Kind.INTERNAL,
            "42501", Kind.REFUSED,
            "53", Kind.UNAVAILABLE,
            "55P03", Kind.BUSY,
            "57014", Kind.BUSY);

    @Override
    public @Nullable Classification classify(Throwable failure) {
        Kind kind = failure instanceof SQLException ? ofState(failure) : ofType(failure.getClass());
        // Spring has no type for PostgreSQL's locked row, and under JPA it takes a duplicate for any violation.
        if (kind == Kind.INTERNAL || kind == Kind.INVALID) {
            kind = Futures.causes(failure)
                    .map(DataFailures::ofState)
                    .filter(Objects::nonNull)
                    .findFirst()
                    .orElse(kind);
        }
        if (kind == null) {
            return null;
        }
        return kind == Kind.INTERNAL ? Classifiers.faultUnlessCutOff(failure) : new Classification(kind);
    }

    private static @Nullable Kind ofType(@Nullable Class<?> type) {
        return type == null ? null : KINDS.getOrDefault(type.getName(), ofType(type.getSuperclass()));
    }

    private static @Nullable Kind ofState(Throwable failure) {
        String state = failure instanceof SQLException sql ? sql.getSQLState() : null;
        return state == null || state.length() < 2
                ? null
                : STATES.getOrDefault(state, STATES.get(state.substring(0, 2)));
    }
}
