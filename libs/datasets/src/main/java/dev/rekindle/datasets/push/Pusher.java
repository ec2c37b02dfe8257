package dev.rekindle.datasets.push;

import dev.rekindle.catalog.kinds.Dataset;
import java.util.function.Function;

/**
 * Whoever asks.
 *
 * @param administrator may act on anyone's upload
 * @param rights gives a dataset's definition if they may push to it at that moment, and otherwise refuses
 */
public record Pusher(String name, boolean administrator, Function<String, Dataset> rights) {
    Dataset requirePushing(String dataset) {
        return rights.apply(dataset);
    }
}
