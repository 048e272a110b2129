package dev.agenttools.internal.security;

import dev.agenttools.ToolExecutionContext;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.security.access.AccessDeniedException;
import org.springframework.security.authentication.AuthenticationCredentialsNotFoundException;
import org.springframework.security.authentication.AuthenticationTrustResolver;
import org.springframework.security.authentication.AuthenticationTrustResolverImpl;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.GrantedAuthority;
import org.springframework.security.core.context.SecurityContext;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.util.ClassUtils;

/** Relates a call's context to the thread's authentication. Every method is safe to call without Spring Security. */
public final class SpringSecurity {

    private static final boolean PRESENT = ClassUtils.isPresent(
            "org.springframework.security.core.context.SecurityContextHolder", SpringSecurity.class.getClassLoader());

    private SpringSecurity() {}

    /** Adds the authenticated user and authorities to a context, unless it names someone else. */
    public static ToolExecutionContext complete(ToolExecutionContext context) {
        return PRESENT ? Present.complete(context) : context;
    }

    /** Runs an action, without the thread's authentication if that is another user's than the context names. */
    public static <T> T runFor(ToolExecutionContext context, Supplier<T> action) {
        return PRESENT && context.userId() != null ? Present.runFor(context, action) : action.get();
    }

    /** Whether the failure is method security's refusal. */
    public static boolean isDenial(Throwable failure) {
        return PRESENT && Present.isDenial(failure);
    }

    private static final class Present {

        private static final AuthenticationTrustResolver TRUST = new AuthenticationTrustResolverImpl();

        static ToolExecutionContext complete(ToolExecutionContext context) {
            Authentication user = user();
            if (user == null || namesAnother(context, user)) {
                return context;
            }
            ToolExecutionContext.Builder completed = context.toBuilder().userId(user.getName());
            if (!context.listsPermissions()) {
                completed.permissions(user.getAuthorities().stream()
                        .map(GrantedAuthority::getAuthority)
                        .filter(Objects::nonNull)
                        .toList());
            }
            return completed.build();
        }

        static <T> T runFor(ToolExecutionContext context, Supplier<T> action) {
            Authentication user = user();
            if (user == null || !namesAnother(context, user)) {
                return action.get();
            }
            SecurityContext original = SecurityContextHolder.getContext();
            SecurityContextHolder.setContext(SecurityContextHolder.createEmptyContext());
            try {
                return action.get();
            } finally {
                SecurityContextHolder.setContext(original);
            }
        }

        static boolean isDenial(Throwable failure) {
            return failure instanceof AccessDeniedException
                    || failure instanceof AuthenticationCredentialsNotFoundException;
        }

        private static @Nullable Authentication user() {
            Authentication authentication = SecurityContextHolder.getContext().getAuthentication();
            return TRUST.isAuthenticated(authentication) ? authentication : null;
        }

        private static boolean namesAnother(ToolExecutionContext context, Authentication user) {
            return context.userId() != null && !context.userId().equals(user.getName());
        }
    }
}
