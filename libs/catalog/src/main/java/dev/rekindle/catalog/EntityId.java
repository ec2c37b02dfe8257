package dev.rekindle.catalog;

/** Names are unique within a kind. */
public record EntityId(String kind, String name) {
    @Override
    public String toString() {
        return kind + "/" + name;
    }
}
