package dev.agenttools;

import dev.agenttools.ToolConfig.Direction;
import dev.agenttools.ToolConfig.TimeoutMode;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.util.unit.DataSize;

/**
 * What is set for one tool or toolset. Null inherits. The first that is set wins: the tool's override, its annotation
 * or builder, its toolset's settings, the context's default timeout, the global value.
 *
 * @param enabled Whether the tool is listed and can be called.
 * @param timeout How long the caller waits for one attempt, or "none".
 * @param timeoutMode How a timeout is enforced.
 * @param retry How failed attempts are repeated.
 * @param maxConcurrent Most attempts of the tool at a time.
 * @param output How much of a result the model gets.
 * @param redaction What redaction leaves in a result.
 * @param readOnly Whether the tool changes nothing.
 * @param idempotent Whether running the tool twice has the effect of running it once.
 * @param oncePer Arguments whose values identify a write, which runs once for each.
 * @param oncePerOwner Whether those values are unique only for one owner, and not for the whole tenant.
 * @param atomic Whether all of the tool's effects are in its transaction on the shared store's database.
 * @param journal What the journal records of the tool's calls.
 * @param cacheTtl How long a success is reused, or "none" for no caching.
 * @param cacheShared Whether all owners share cached results.
 * @param rateLimit Most calls per owner and period, such as "10/1m", or "none".
 * @param circuitBreaker When calls stop going to a back end that keeps failing.
 * @param budget How much an owner's calls may add up to before they need confirmation.
 * @param untrustedOutput Whether results hold text that outsiders can write, such as mail or web pages.
 * @param outbound Whether a read-only tool sends its arguments outside, and so needs confirmation after untrusted text.
 * @param allowAfterUntrusted Whether the tool runs without confirmation after untrusted text.
 * @param polled Whether the tool is meant to be called again and again for the same result.
 * @param snapshot Location of a snapshot file, such as "classpath:tools.json". A tool that differs from it is held back.
 * @param requiresConfirmation Whether each call must be confirmed.
 * @param confirmWhen SpEL condition on the arguments under which a call must be confirmed.
 * @param approvals How long a request for approval lasts, and who may approve it.
 * @param permissions Permissions that the caller must all have.
 * @param onTimeout Message for a timeout.
 * @param onError Message for a failure of the tool, in which {error} stands for the safe message.
 * @param ignoreUnknownArguments Whether keys that the tool does not have are dropped instead of refused.
 * @param allowMaskedArguments Whether a model may call a tool that is not read-only with a mask or a truncation marker in its arguments.
 * @param optional Whether the application may start without the tool or toolset, which is registered later.
 */
public record ToolSettings(
        @Nullable Boolean enabled,
        @Nullable Duration timeout,
        @Nullable TimeoutMode timeoutMode,
        @DefaultValue Retry retry,
        @Nullable Integer maxConcurrent,
        @DefaultValue Output output,
        @DefaultValue Redaction redaction,
        @Nullable Boolean readOnly,
        @Nullable Boolean idempotent,
        @Nullable List<String> oncePer,
        @Nullable Boolean oncePerOwner,
        @Nullable Boolean atomic,
        @DefaultValue Journal journal,
        @Nullable Duration cacheTtl,
        @Nullable Boolean cacheShared,
        @Nullable String rateLimit,
        @DefaultValue CircuitBreaker circuitBreaker,
        @DefaultValue Budget budget,
        @Nullable Boolean untrustedOutput,
        @Nullable Boolean outbound,
        @Nullable Boolean allowAfterUntrusted,
        @Nullable Boolean polled,
        @Nullable String snapshot,
        @Nullable Boolean requiresConfirmation,
        @Nullable String confirmWhen,
        @DefaultValue Approvals approvals,
        @Nullable List<String> permissions,
        @Nullable String onTimeout,
        @Nullable String onError,
        @Nullable Boolean ignoreUnknownArguments,
        @Nullable Boolean allowMaskedArguments,
        boolean optional) {

    /** Overrides for {@link ToolConfig.Retry}. */
    public record Retry(
            @Nullable Integer maxAttempts,
            @Nullable Duration initialDelay,
            @Nullable Double multiplier,
            @Nullable Duration maxDelay) {}

    /**
     * The terms of a request for approval.
     *
     * @param ttl How long a request, and then its decision, stays valid.
     * @param approverPermissions Permissions that the approver must all have.
     * @param notByRequester Whether the approver must be someone other than the user who asked.
     */
    public record Approvals(
            @Nullable Duration ttl,
            @Nullable List<String> approverPermissions,
            @Nullable Boolean notByRequester) {}

    /**
     * A circuit breaker. One that is set for a toolset is shared by its tools.
     *
     * @param enabled Whether there is one.
     * @param failures How many transient failures in a row open it.
     * @param openFor How long it refuses calls before it lets one try.
     */
    public record CircuitBreaker(
            @Nullable Boolean enabled,
            @Nullable Integer failures,
            @Nullable Duration openFor) {}

    /**
     * What an owner may do without confirmation. A limit that is set for a toolset is shared by its writes.
     *
     * @param sum The argument that is added up, such as "amount" or "items.price". Without it, calls are counted.
     * @param limit The highest total, or "none".
     * @param per How long a call counts, such as "1d", or "conversation".
     */
    public record Budget(
            @Nullable String sum,
            @Nullable String limit,
            @Nullable String per) {}

    /** Overrides for {@link ToolConfig.Journal}. */
    public record Journal(
            @Nullable Boolean arguments, @Nullable Boolean reads) {}

    /** Overrides for {@link ToolConfig.Output}. */
    public record Output(
            @Nullable DataSize limit,
            @Nullable Integer maxLines,
            @Nullable Direction direction,
            @Nullable DataSize maxMediaSize,
            @Nullable Integer maxMediaCount) {}

    /**
     * Exceptions to redaction.
     *
     * @param keep Names of keys whose values the model may see, unless they are the application's own secrets.
     */
    public record Redaction(@Nullable List<String> keep) {}
}
