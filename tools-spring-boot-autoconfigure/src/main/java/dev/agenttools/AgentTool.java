package dev.agenttools;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Makes a bean's method a tool that a model can call. On a bean's class, it makes that bean's one public method the
 * tool. It does not make the class a bean.
 *
 * <p>The guards are AOP advice, so they also hold for a direct Java call on the bean, but <b>not for a call through
 * {@code this}</b>. Whatever is set here can be overridden under {@code agent.tools.overrides}.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.TYPE})
public @interface AgentTool {

    /** The name that a model calls, matching {@code [a-zA-Z_][a-zA-Z0-9_-]{0,63}}. Empty uses the method's name. */
    String name() default "";

    /** Tells a model what the tool does. Empty uses the Javadoc, if the annotation processor recorded it. */
    String description() default "";

    /** A label for {@link Toolbox#inCategory}. */
    String category() default "";

    /**
     * Whether a result is the answer for the user, and ends the chat without another turn of the model. That takes every
     * call of the batch to succeed and to return directly. An MCP client decides for itself.
     */
    boolean returnDirect() default false;

    /**
     * How long the caller waits for one attempt: {@code "5s"}, a bare number of seconds, or {@code "none"}. Empty
     * inherits the configured value.
     *
     * <p>When time runs out the method is interrupted and can no longer commit a Spring-managed transaction, but
     * <b>whatever else it does may still take effect</b>.
     */
    String timeout() default "";

    /** Promises that the tool changes nothing, so it may be retried, cached, and overlapped with others in a batch. */
    boolean readOnly() default false;

    /** Promises that running the tool twice has the effect of running it once, so it may be retried and cached. */
    boolean idempotent() default false;

    /**
     * The arguments whose values identify a write, such as {@code "orderId"}. In one tenant the tool runs once for each,
     * on all instances: a repeat gets the first result, or {@code conflict} if its other arguments differ, and a Java
     * caller's repeat throws. Needs {@code agent.tools.store=jdbc}.
     *
     * <p>The write is known by the tool's name too, so <b>renaming the tool forgets what it has done</b>.
     */
    String[] oncePer() default {};

    /** Whether the {@link #oncePer()} values are unique only for one owner, and not for the whole tenant. */
    boolean oncePerOwner() default false;

    /**
     * Promises that <b>all</b> of the tool's effects are in its {@code @Transactional} transaction, on the database of
     * the shared store. The journal's entry commits with them, so after a crash the write has happened once or not at
     * all. Any failure rolls it back, a checked exception too, and a deadlock or a lost update is retried.
     */
    boolean atomic() default false;

    /**
     * The most attempts for one call, the first included. Zero inherits the configured value. More than one needs
     * {@link #readOnly()}, {@link #idempotent()} or {@link #atomic()}.
     */
    int maxAttempts() default 0;

    /**
     * How long a success is reused for the same owner and arguments, such as {@code "1m"}. Needs {@link #readOnly()}
     * or {@link #idempotent()}.
     */
    String cacheTtl() default "";

    /** Whether each call must first be confirmed, by a {@code ConfirmationHandler} or through {@code ToolApprovals}. */
    boolean requiresConfirmation() default false;

    /**
     * A SpEL condition on the arguments under which a call must be confirmed, such as {@code "amount > 100"}. A call
     * for which it cannot be evaluated must be confirmed too.
     */
    String confirmWhen() default "";

    /**
     * Whether results hold text that outsiders can write, such as mail or web pages. Once a conversation has had one,
     * its writes need confirmation.
     */
    boolean untrustedOutput() default false;

    /**
     * Whether a read-only tool sends its arguments outside, as a web request does. It then needs confirmation after
     * {@linkplain #untrustedOutput() untrusted text}, like a write.
     */
    boolean outbound() default false;

    /** The permissions that the caller's context must all have. */
    String[] permissions() default {};

    /** Replaces the message of a {@code timeout_error}. The result is still an error. */
    String onTimeout() default "";

    /**
     * Replaces the message of an {@code execution_error}. {@code {error}} stands for the message that the model would
     * otherwise get, which is never the text of an unexpected exception.
     */
    String onError() default "";

    /**
     * Any setting that can stand under {@code agent.tools.overrides}, as {@code key=value}, such as
     * {@code "rate-limit=10/1m"}. An attribute for the same setting wins.
     */
    String[] settings() default {};
}
