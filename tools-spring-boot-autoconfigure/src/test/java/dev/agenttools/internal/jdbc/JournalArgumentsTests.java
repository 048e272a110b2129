package dev.agenttools.internal.jdbc;

import static dev.agenttools.support.Fixtures.content;
import static dev.agenttools.support.Fixtures.tools;
import static dev.agenttools.support.Fixtures.user;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.agenttools.AgentTool;
import dev.agenttools.JournalEntry;
import dev.agenttools.JournalQuery;
import dev.agenttools.Secret;
import dev.agenttools.ToolApprovals;
import dev.agenttools.ToolException;
import dev.agenttools.ToolExecutionContext;
import dev.agenttools.ToolJournal;
import dev.agenttools.internal.support.Keys;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManager;
import jakarta.persistence.FetchType;
import jakarta.persistence.Id;
import jakarta.persistence.ManyToOne;
import java.io.ByteArrayOutputStream;
import java.time.LocalDate;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.hibernate.autoconfigure.HibernateJpaAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.transaction.autoconfigure.TransactionAutoConfiguration;
import org.springframework.context.ApplicationContext;
import org.springframework.orm.jpa.persistenceunit.PersistenceManagedTypes;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

/** What the journal makes of secrets, entities and other awkward arguments. */
class JournalArgumentsTests {

    private static final ToolExecutionContext ANN = user("ann");
    private static final String CARD = "{\"orderId\":\"A-1\",\"cards\":[{\"code\":\"4711\"}],\"amount\":5}";

    @RegisterExtension
    final TestDatabase database = new TestDatabase();

    @Test
    void declaredSecretIsInNoEntryOfASuccessOrARefusal() {
        database.application(Desk.class).run(context -> {
            content(tools(context).call("pay", CARD, ANN));
            tools(context).call("pay", CARD.replace(":5", ":\"lots\""), ANN);
            tools(context).call("pey", CARD, ANN);
            content(tools(context).call("unlock", "{\"lock\":{\"code\":\"4711\"},\"door\":1}", ANN));

            assertThat(arguments(context))
                    .containsExactly(
                            "{\"lock\":{\"code\":\"[REDACTED]\"},\"door\":1}",
                            null,
                            null,
                            CARD.replace("4711", "[REDACTED]"));
        });
    }

    @Test
    void guessOfADeclaredSecretTakesTheSlowHash() {
        database.application(Desk.class).run(context -> {
            content(tools(context).call("pay", CARD, ANN));

            String salt = Keys.of("once", "pay", "", "", "\"A-1\"");
            String guess = Keys.of(salt, "{\"cards\":[{\"code\":\"4711\"}]}");
            assertThat(database.jdbc()
                            .sql("SELECT fingerprint FROM agent_tools_journal")
                            .query(String.class)
                            .single())
                    .contains(Keys.stretch(guess, salt).substring(0, 16))
                    .doesNotContain(guess.substring(0, 16));
            assertThat(tools(context).call("pay", CARD, ANN).replayed()).isTrue();
            assertThat(tools(context)
                            .call("pay", CARD.replace("4711", "4712"), ANN)
                            .outcome())
                    .isEqualTo("conflict");
        });
    }

    @Test
    void javaCallersBufferOrDeepValueIsLeftOut() {
        Object deep = "end";
        for (int i = 0; i < 3_000; i++) {
            deep = Collections.singleton(deep);
        }
        List<Object> values = List.of(deep, new ByteArrayOutputStream(), LocalDate.of(2030, 1, 31));
        database.application(Desk.class).run(context -> {
            values.forEach(value -> context.getBean(Desk.class).file(Map.of("a", value), 1));

            assertThat(arguments(context))
                    .containsExactly(
                            "{\"papers\":{\"a\":\"2030-01-31\"},\"drawer\":1}",
                            "{\"papers\":{\"a\":\"[not recorded]\"},\"drawer\":1}",
                            "{\"papers\":\"[not recorded]\",\"drawer\":1}");
        });
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void entityIsTheSameAfterTheWriteHasChangedItAndAsAProxy(boolean oncePer) {
        ToolExecutionContext request = ANN.toBuilder().requestId("m-1").build();
        shop("once-per=" + (oncePer ? "sale" : "none")).run(context -> {
            Sales sales = context.getBean(Sales.class);
            inTransaction(context, (manager, id) -> sales.refund(manager.find(Sale.class, id), 5, request), 2, 3);

            for (boolean lazily : List.of(false, true)) {
                assertThatExceptionOfType(ToolException.class)
                        .isThrownBy(() -> inTransaction(
                                context,
                                (manager, id) -> sales.refund(
                                        lazily ? manager.getReference(Sale.class, id) : manager.find(Sale.class, id),
                                        5,
                                        request),
                                2))
                        .withMessageContaining("already done");
            }
            assertThat(database.count("sale WHERE refunded = 5")).isEqualTo(2);
            if (oncePer) {
                assertThat(tools(context)
                                .call("refund", "{\"sale\":{\"id\":2,\"refunded\":0},\"amount\":5}", ANN)
                                .replayed())
                        .isTrue();
            }
        });
    }

    @Test
    void approvalOfAnEntityDoesNotFollowALazyRelationIntoTheSession() {
        shop("requires-confirmation=true").run(context -> {
            assertThatExceptionOfType(ToolException.class)
                    .isThrownBy(() -> inTransaction(
                            context,
                            (manager, id) -> context.getBean(Sales.class).refund(manager.find(Sale.class, id), 5, ANN),
                            2))
                    .withMessageContaining("needs approval");

            assertThat(context.getBean(ToolApprovals.class).pending().get(0).arguments())
                    .contains("\"earlier\":{\"@entity\":\"Sale\",\"id\":1}");
        });
    }

    private ApplicationContextRunner shop(String setting) {
        database.execute("CREATE TABLE sale (id INTEGER PRIMARY KEY, refunded INTEGER, earlier_id INTEGER)");
        database.execute("INSERT INTO sale VALUES (1, 0, NULL), (2, 0, 1), (3, 0, 1)");
        return database.application(Sales.class)
                .withConfiguration(
                        AutoConfigurations.of(TransactionAutoConfiguration.class, HibernateJpaAutoConfiguration.class))
                .withBean(PersistenceManagedTypes.class, () -> PersistenceManagedTypes.of(Sale.class.getName()))
                .withPropertyValues("spring.jpa.hibernate.ddl-auto=none", "agent.tools.overrides.refund." + setting);
    }

    private static void inTransaction(ApplicationContext context, BiConsumer<EntityManager, Integer> work, int... ids) {
        for (int id : ids) {
            new TransactionTemplate(context.getBean(PlatformTransactionManager.class))
                    .executeWithoutResult(status -> work.accept(context.getBean(EntityManager.class), id));
        }
    }

    private static List<String> arguments(ApplicationContext context) {
        return context.getBean(ToolJournal.class).find(JournalQuery.all()).entries().stream()
                .map(JournalEntry::arguments)
                .toList();
    }

    record Card(@Secret String code) {}

    public static class Lock {
        private String code;

        @Secret
        public String getCode() {
            return code;
        }

        public void setCode(String code) {
            this.code = code;
        }
    }

    static class Desk {
        @AgentTool(oncePer = "orderId")
        public void pay(String orderId, List<Card> cards, int amount) {}

        @AgentTool
        public void unlock(Lock lock, int door) {}

        @AgentTool
        public void file(Map<String, Object> papers, int drawer) {}
    }

    @Entity(name = "Sale")
    public static class Sale {
        @Id
        public int id;

        public int refunded;

        @ManyToOne(fetch = FetchType.LAZY)
        Sale earlier;
    }

    static class Sales {
        @AgentTool
        public void refund(Sale sale, int amount, ToolExecutionContext context) {
            sale.refunded += amount;
        }
    }
}
