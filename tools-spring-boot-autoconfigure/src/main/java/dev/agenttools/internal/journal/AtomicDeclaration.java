package dev.agenttools.internal.journal;

import dev.agenttools.InvalidToolException;
import dev.agenttools.ToolDefinition;
import dev.agenttools.ToolSource;
import dev.agenttools.internal.binding.ArgumentBinder;
import dev.agenttools.internal.binding.MethodBinder;
import dev.agenttools.internal.engine.Guard;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.NoSuchBeanDefinitionException;
import org.springframework.beans.factory.annotation.BeanFactoryAnnotationUtils;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.TransactionManager;
import org.springframework.transaction.annotation.AnnotationTransactionAttributeSource;
import org.springframework.transaction.annotation.TransactionManagementConfigurer;
import org.springframework.transaction.interceptor.DefaultTransactionAttribute;
import org.springframework.transaction.interceptor.NoRollbackRuleAttribute;
import org.springframework.transaction.interceptor.RuleBasedTransactionAttribute;
import org.springframework.transaction.interceptor.TransactionAttribute;
import org.springframework.transaction.interceptor.TransactionAttributeSource;
import org.springframework.util.StringUtils;

/** Checks what can be checked of a tool's promise to be atomic. This class loads only for the shared store. */
record AtomicDeclaration(ToolDefinition tool, String place, BeanFactory beans) {

    /** The guard that keeps the promise. A tool without a method gets a transaction of the default manager. */
    Guard toGuard(ArgumentBinder binder, Journal journal) {
        if (tool.source() == ToolSource.MCP) {
            throw mistake("it runs on a remote server", "Remove 'atomic'.");
        }
        TransactionAttribute attribute =
                binder instanceof MethodBinder method ? attributeOf(method) : new DefaultTransactionAttribute();
        TransactionManager manager = managerFor(attribute, binder);
        JournalStore.Marker marker = journal.store().markerFor(manager);
        if (marker == null || !(manager instanceof PlatformTransactionManager blocking)) {
            throw mistake(
                    "its transaction manager is not a JDBC or JPA one on the database and schema of the shared store",
                    "Name such a manager in @Transactional, or remove 'atomic'.");
        }
        return new AtomicGuard(journal, blocking, attribute, marker);
    }

    private TransactionAttribute attributeOf(MethodBinder method) {
        TransactionAttribute attribute = beans.getBeanProvider(TransactionAttributeSource.class)
                .getIfUnique(() -> new AnnotationTransactionAttributeSource(false))
                .getTransactionAttribute(method.method(), method.beanType());
        if (attribute == null) {
            throw mistake("it has no transaction", "Add @Transactional to the method.");
        }
        if (attribute.getPropagationBehavior() != TransactionDefinition.PROPAGATION_REQUIRED
                || attribute.isReadOnly()) {
            throw mistake(
                    "its @Transactional is read-only or has a propagation other than REQUIRED",
                    "Remove those attributes.");
        }
        if (attribute instanceof RuleBasedTransactionAttribute rules
                && rules.getRollbackRules().stream().anyMatch(NoRollbackRuleAttribute.class::isInstance)) {
            throw mistake(
                    "its @Transactional would commit a part of its work after a failure", "Remove 'noRollbackFor'.");
        }
        return attribute;
    }

    /** The manager that Spring's own advice will choose. */
    private TransactionManager managerFor(TransactionAttribute attribute, ArgumentBinder binder) {
        try {
            if (StringUtils.hasText(attribute.getQualifier())) {
                return BeanFactoryAnnotationUtils.qualifiedBeanOfType(
                        beans, TransactionManager.class, attribute.getQualifier());
            }
            String ofType = binder instanceof MethodBinder method
                    ? BeanFactoryAnnotationUtils.getQualifierValue(method.beanType())
                    : null;
            if (StringUtils.hasText(ofType)) {
                try {
                    return BeanFactoryAnnotationUtils.qualifiedBeanOfType(beans, TransactionManager.class, ofType);
                } catch (NoSuchBeanDefinitionException ex) {
                    // The class's qualifier is about something else.
                }
            }
            TransactionManagementConfigurer configurer =
                    beans.getBeanProvider(TransactionManagementConfigurer.class).getIfUnique();
            return configurer != null
                    ? configurer.annotationDrivenTransactionManager()
                    : beans.getBean(TransactionManager.class);
        } catch (NoSuchBeanDefinitionException ex) {
            throw mistake(
                    "the application has no transaction manager for it, or several",
                    "Declare one, or name it in @Transactional.");
        }
    }

    private InvalidToolException mistake(String problem, String fix) {
        return new InvalidToolException(place, "Tool '" + tool.name() + "' is atomic, but " + problem + ".", fix);
    }
}
