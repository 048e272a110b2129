package dev.agenttools.internal.langchain4j;

import dev.langchain4j.model.chat.ChatModel;
import dev.langchain4j.model.chat.StreamingChatModel;
import java.lang.reflect.Modifier;
import java.util.stream.Stream;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;

/** Puts a {@link ModelInterceptor} around each LangChain4j model that is a bean. */
public record ModelPostProcessor(ConfigurableListableBeanFactory beans) implements BeanPostProcessor {

    private static final Log logger = LogFactory.getLog(ModelPostProcessor.class);

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        if (!(bean instanceof ChatModel || bean instanceof StreamingChatModel)) {
            return bean;
        }
        boolean declaredByInterface = beans.containsBeanDefinition(name)
                && beans.getMergedBeanDefinition(name)
                        .getResolvableType()
                        .toClass()
                        .isInterface();
        boolean subclassable = isSubclassable(bean.getClass());
        if (!subclassable && !declaredByInterface) {
            logger.warn("The model '" + name + "' cannot be proxied as its class, so a call that was cut off could run."
                    + " Declare the bean as a ChatModel or StreamingChatModel, or use LangChain4jTools.wrap.");
            return bean;
        }
        return ModelInterceptor.wrap(bean, subclassable);
    }

    /** A proxy of the class would run a final method, and show a public field, without the model's state. */
    private static boolean isSubclassable(Class<?> type) {
        return !Modifier.isFinal(type.getModifiers())
                && !type.isSealed()
                && Stream.of(type.getFields()).allMatch(field -> Modifier.isStatic(field.getModifiers()))
                && Stream.of(type.getMethods())
                        .filter(method -> method.getDeclaringClass() != Object.class)
                        .noneMatch(method -> Modifier.isFinal(method.getModifiers()));
    }
}
