package dev.agenttools.internal.budget;

import dev.agenttools.InvalidToolException;
import dev.agenttools.ToolConfig;
import dev.agenttools.ToolDefinition;
import dev.agenttools.ToolSettings;
import dev.agenttools.internal.engine.Guard;
import dev.agenttools.internal.engine.Workers;
import dev.agenttools.internal.ledger.Ledger;
import dev.agenttools.internal.settings.EffectiveSettings;
import dev.agenttools.internal.settings.EffectiveSettings.Level;
import dev.agenttools.internal.settings.EffectiveSettings.Origin;
import dev.agenttools.internal.settings.SettingText;
import dev.agenttools.internal.settings.SettingsResolver;
import dev.agenttools.internal.support.Names;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.util.StringUtils;

/** Builds each tool's budget guard. */
public final class Budgets {

    private final Ledger ledger;
    private final Workers workers;

    /** Reads every configured budget, so that a mistake shows even if its tool only comes later. */
    public Budgets(ToolConfig config, Ledger ledger, Workers workers) {
        this.ledger = ledger;
        this.workers = workers;
        SettingsResolver.forEachLayer(config, (place, settings) -> {
            String limit = settings.budget().limit();
            if (StringUtils.hasText(limit) && !SettingText.isNone(limit)) {
                Budget.readLimit(limit, place + ".budget.limit");
            }
            String per = settings.budget().per();
            if (StringUtils.hasText(per)) {
                Budget.readPeriod(per, place + ".budget.per");
            }
        });
    }

    /**
     * The guard of a tool, or null if it has no budget.
     *
     * @param confirmation the tool's guard that follows this one
     * @throws InvalidToolException if the budget is incomplete or cannot be read
     */
    public @Nullable BudgetGuard guardFor(
            ToolDefinition tool, EffectiveSettings settings, Supplier<Set<String>> names, Guard confirmation) {
        ToolSettings.Budget values = settings.values().budget();
        Origin limit = settings.originOf("budget.limit");
        if (values.limit() == null && (limit.value() != null || (values.sum() == null && values.per() == null))) {
            return null;
        }
        if (values.limit() == null || values.per() == null) {
            String given = values.limit() != null ? "budget.limit" : values.per() != null ? "budget.per" : "budget.sum";
            throw new InvalidToolException(
                    settings.originOf(given).place(),
                    "The budget of tool '" + tool.name() + "' is incomplete.",
                    "Set both budget.limit, such as 500, and budget.per, such as 1d or conversation.");
        }
        Budget budget = new Budget(
                limit.level() == Level.TOOLSET
                        ? "toolset " + Names.fold(tool.toolset())
                        : "tool " + Names.fold(tool.name()),
                values.sum() == null
                        ? null
                        : Amount.read(
                                values.sum(), settings.originOf("budget.sum").place(), tool.name(), names.get()),
                Budget.readLimit(values.limit(), limit.place()),
                Budget.readPeriod(values.per(), settings.originOf("budget.per").place()),
                values.per().strip());
        return new BudgetGuard(budget, ledger, confirmation, workers);
    }
}
