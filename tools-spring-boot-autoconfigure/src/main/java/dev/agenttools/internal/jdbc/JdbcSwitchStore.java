package dev.agenttools.internal.jdbc;

import dev.agenttools.internal.support.Keys;
import dev.agenttools.internal.switches.SwitchStore;
import dev.agenttools.internal.switches.SwitchStore.Switch;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;

/** The switches of all instances. Each instance reads the table once a second, whatever calls it serves. */
final class JdbcSwitchStore implements SwitchStore {

    private final Database database;
    private final Consumer<Runnable> eachSecond;

    JdbcSwitchStore(Database database, Consumer<Runnable> eachSecond) {
        this.database = database;
        this.eachSecond = eachSecond;
    }

    @Override
    public Map<String, Switch> all() {
        return database.run(tx -> {
            Map<String, Switch> switches = new HashMap<>();
            tx.sql("SELECT folded_name, name, reason FROM agent_tools_switch").query(row -> {
                switches.put(
                        AsciiText.decode(row.getString(1)),
                        new Switch(AsciiText.decode(row.getString(2)), AsciiText.decode(row.getString(3))));
            });
            return switches;
        });
    }

    @Override
    public void put(String key, Switch off) {
        database.run(tx -> {
            tx.lockKey(Keys.of("switch", key));
            delete(tx, key);
            return tx.sql("INSERT INTO agent_tools_switch (folded_name, name, reason) VALUES (?, ?, ?)")
                    .params(AsciiText.encode(key), AsciiText.encode(off.name()), AsciiText.encode(off.reason()))
                    .update();
        });
    }

    @Override
    public boolean remove(String key) {
        return database.run(tx -> delete(tx, key)) > 0;
    }

    @Override
    public void watch(Runnable refresh) {
        eachSecond.accept(refresh);
    }

    private static int delete(Transaction tx, String key) {
        return tx.sql("DELETE FROM agent_tools_switch WHERE folded_name = ?")
                .param(AsciiText.encode(key))
                .update();
    }
}
