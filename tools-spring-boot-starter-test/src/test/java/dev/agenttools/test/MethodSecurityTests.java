package dev.agenttools.test;

import static dev.agenttools.ToolErrorCode.PERMISSION_DENIED;
import static dev.agenttools.test.ToolResultAssert.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import dev.agenttools.AgentTool;
import dev.agenttools.InvalidToolException;
import dev.agenttools.ToolRegistry;
import dev.agenttools.autoconfigure.AgentToolsAutoConfiguration;
import jakarta.annotation.security.RolesAllowed;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.annotation.Bean;
import org.springframework.security.access.annotation.Secured;
import org.springframework.security.access.hierarchicalroles.RoleHierarchy;
import org.springframework.security.access.hierarchicalroles.RoleHierarchyImpl;
import org.springframework.security.access.prepost.PreAuthorize;
import org.springframework.security.config.annotation.method.configuration.EnableMethodSecurity;
import org.springframework.security.test.context.support.WithMockUser;

@AgentToolTest(MethodSecurityTests.AccountTools.class)
class MethodSecurityTests {

    @Autowired
    ToolRegistry tools;

    @Test
    @WithMockUser(roles = "CLERK")
    void refusesAUserWithoutTheRole() {
        assertThat(tools.call("closeAccount", "{}")).failedWith(PERMISSION_DENIED);
    }

    @ParameterizedTest
    @ValueSource(strings = {"closeAccount", "freezeAccount", "mergeAccounts"})
    void refusesACallWithoutAUser(String tool) {
        assertThat(tools.call(tool, "{}")).failedWith(PERMISSION_DENIED);
    }

    @ParameterizedTest
    @ValueSource(strings = {"closeAccount", "freezeAccount", "mergeAccounts"})
    @WithMockUser(roles = "MANAGER")
    void admitsAUserWithTheRole(String tool) {
        assertThat(tools.call(tool, "{}")).succeeded();
    }

    @Test
    void doesNotStartWhereTheAnnotationsCannotBeEnforced() {
        new ApplicationContextRunner()
                .withClassLoader(new FilteredClassLoader(EnableMethodSecurity.class))
                .withPropertyValues(ApplicationPackage.PROPERTY + "=dev.agenttools.test")
                .withConfiguration(
                        AutoConfigurations.of(AgentToolsAutoConfiguration.class, SliceAutoConfiguration.class))
                .withBean(AccountTools.class)
                .run(context -> assertThat(context)
                        .getFailure()
                        .rootCause()
                        .isInstanceOf(InvalidToolException.class)
                        .hasMessageContaining("spring-security-config"));
    }

    @Nested
    @AgentToolTest({AccountTools.class, OwnSecurity.class})
    class WithTheApplicationsConfiguration {

        @Test
        @WithMockUser(roles = "OWNER")
        void appliesItsRoleHierarchy(@Autowired ToolRegistry tools) {
            assertThat(tools.call("closeAccount", "{}")).succeeded();
        }

        @Test
        @WithMockUser(roles = "CLERK")
        void switchesOnNoMoreThanItDoes(@Autowired ToolRegistry tools) {
            assertThat(tools.call("closeAccount", "{}")).failedWith(PERMISSION_DENIED);
            assertThat(tools.call("freezeAccount", "{}")).succeeded();
        }
    }

    @EnableMethodSecurity
    static class OwnSecurity {

        @Bean
        static RoleHierarchy roles() {
            return RoleHierarchyImpl.fromHierarchy("ROLE_OWNER > ROLE_MANAGER");
        }
    }

    static class AccountTools {

        @AgentTool(description = "Closes the account")
        @PreAuthorize("hasRole('MANAGER')")
        public void closeAccount() {}

        @AgentTool(description = "Freezes the account")
        @Secured("ROLE_MANAGER")
        public void freezeAccount() {}

        @AgentTool(description = "Merges the accounts")
        @RolesAllowed("MANAGER")
        public void mergeAccounts() {}
    }
}
