package dev.rekindle.invalidation;

import dev.rekindle.core.coherence.Witness;
import dev.rekindle.datasets.Datasets;
import dev.rekindle.datasets.PublishLog;
import java.util.List;

/** Feeds a dataset's epoch with its publishes. A heartbeat follows a reading of the repository, so it covers them all. */
final class DatasetFeed implements Feed {
    private final Host host;
    private final PublishLog log;

    DatasetFeed(Host host, Datasets datasets) {
        this.host = host;
        this.log = new PublishLog(datasets, host.source().name());
    }

    @Override
    public List<Witness> catchUp() {
        log.next().ifPresentOrElse(host::changed, host::changedAnything);
        return List.of();
    }
}
