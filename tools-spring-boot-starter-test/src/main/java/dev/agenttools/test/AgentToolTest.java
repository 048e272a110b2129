package dev.agenttools.test;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.core.annotation.AliasFor;
import org.springframework.test.context.BootstrapWith;
import org.springframework.test.context.junit.jupiter.SpringExtension;

/**
 * Starts a context with the {@code ToolRegistry}, all of its guards, and only the named beans. Nothing is scanned, so
 * a tool's collaborators are named as well, imported, or declared with {@code @MockitoBean}.
 *
 * <p>The application's settings apply, but the store is local. Settings for a tool outside the slice are no mistake,
 * unless the name looks misspelled. Method security applies if Spring Security is on the class path. Transactions apply
 * only if the test imports their configuration.
 */
@Documented
@Inherited
@Target(ElementType.TYPE)
@Retention(RetentionPolicy.RUNTIME)
@BootstrapWith(AgentToolTestContextBootstrapper.class)
@ExtendWith(SpringExtension.class)
@ImportAutoConfiguration
public @interface AgentToolTest {

    /** An alias for {@link #tools()}. */
    @AliasFor("tools")
    Class<?>[] value() default {};

    /** The classes to load as beans: tools, their collaborators, or configuration. */
    @AliasFor("value")
    Class<?>[] tools() default {};

    /** Properties in the form {@code key=value}, which override the application's. */
    String[] properties() default {};
}
