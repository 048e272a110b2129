package dev.agenttools.internal.sql;

import javax.sql.DataSource;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.boot.jdbc.metadata.DataSourcePoolMetadataProvider;
import org.springframework.jdbc.datasource.DelegatingDataSource;
import org.springframework.util.ClassUtils;

/** Keeps Boot's gauges of a pool working. It reads them from a private field, which is empty in a proxy. */
public final class PoolMetadataPostProcessor implements BeanPostProcessor {

    @Override
    public Object postProcessAfterInitialization(Object bean, String beanName) {
        return bean instanceof DataSourcePoolMetadataProvider provider && ClassUtils.isLambdaClass(bean.getClass())
                ? (DataSourcePoolMetadataProvider) dataSource -> provider.getDataSourcePoolMetadata(poolOf(dataSource))
                : bean;
    }

    private static DataSource poolOf(DataSource dataSource) {
        DataSource own = DataSourcePostProcessor.unwrap(dataSource);
        DataSource target = own instanceof DelegatingDataSource delegating ? delegating.getTargetDataSource() : null;
        return target != null ? poolOf(target) : own;
    }
}
