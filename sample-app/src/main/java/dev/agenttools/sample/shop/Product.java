package dev.agenttools.sample.shop;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;

/** An article of the shop. A tool returns the entity itself, so a model sees its getters. */
@Entity
@Table(name = "products")
class Product {

    @Id
    private String sku;

    private String name;

    private int stock;

    protected Product() {}

    public String getSku() {
        return sku;
    }

    public String getName() {
        return name;
    }

    public int getStock() {
        return stock;
    }

    void topUpTo(int level) {
        stock = Math.max(stock, level);
    }
}
