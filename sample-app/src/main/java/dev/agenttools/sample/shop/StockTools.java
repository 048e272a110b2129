package dev.agenttools.sample.shop;

import dev.agenttools.AgentTool;
import dev.agenttools.ToolException;
import dev.agenttools.Toolset;
import jakarta.validation.constraints.Max;
import jakarta.validation.constraints.Min;
import org.springframework.stereotype.Component;
import org.springframework.transaction.annotation.Transactional;

/** A tool that writes and may still be retried, because it takes a level to reach and not a number to add. */
@Component
@Toolset(name = "stock")
class StockTools {

    private final ProductRepository products;

    StockTools(ProductRepository products) {
        this.products = products;
    }

    /**
     * Tops a product's stock up to a level. Stock that is already higher stays as it is.
     *
     * @param sku The product's code, as in an order
     * @param level How many to have in stock
     */
    @AgentTool(idempotent = true)
    @Transactional
    public Product restock(String sku, @Min(1) @Max(1000) int level) {
        Product product = products.findForUpdateBySkuIgnoreCase(sku.strip())
                .orElseThrow(() -> new ToolException("No product has this code. Take the sku from an order."));
        product.topUpTo(level);
        return product;
    }
}
