package dev.agenttools.benchmarks.soak;

import java.util.List;
import java.util.Objects;
import org.slf4j.MDC;
import org.springframework.security.authentication.UsernamePasswordAuthenticationToken;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.context.SecurityContextHolder;

/** The user as a thread holds it: in the MDC and in Spring Security. */
final class Identity {

    private Identity() {}

    static void assume(String user) {
        MDC.clear();
        SecurityContextHolder.clearContext();
        if (!user.equals(Job.NOBODY)) {
            MDC.put("user", user);
            SecurityContextHolder.getContext()
                    .setAuthentication(UsernamePasswordAuthenticationToken.authenticated(user, "", List.of()));
        }
    }

    static boolean is(String user) {
        Authentication authentication = SecurityContextHolder.getContext().getAuthentication();
        return user.equals(Objects.requireNonNullElse(MDC.get("user"), Job.NOBODY))
                && user.equals(authentication == null ? Job.NOBODY : authentication.getName());
    }
}
