package dev.agenttools.sample.shop;

import dev.agenttools.AgentTool;
import dev.agenttools.ToolException;
import dev.agenttools.Toolset;
import jakarta.validation.constraints.Max;
import jakarta.validation.constraints.Min;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** A tool that writes and may still be retried, because it takes a level to reach and not a number to add. */
@Component
@Toolset(name = "stock")
class StockTools {

    private final JdbcClient jdbc;

    StockTools(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    /**
     * Tops a product's stock up to a level. Stock that is already higher stays as it is.
     *
     * @param sku The product's code, as in an order
     * @param level How many to have in stock
     */
    @AgentTool(idempotent = true)
    public Product restock(String sku, @Min(1) @Max(1000) int level) {
        jdbc.sql("update products set stock = greatest(stock, ?) where sku = upper(?)")
                .params(level, sku.strip())
                .update();
        return jdbc.sql("select * from products where sku = upper(?)")
                .param(sku.strip())
                .query(Product.class)
                .optional()
                .orElseThrow(() -> new ToolException("No product has this code. Take the sku from an order."));
    }

    record Product(String sku, String name, int stock) {}
}
