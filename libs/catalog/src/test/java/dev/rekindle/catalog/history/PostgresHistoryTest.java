package dev.rekindle.catalog.history;

import dev.rekindle.catalog.EmptyRepository;

class PostgresHistoryTest extends HistoryContract {
    PostgresHistoryTest() {
        super(EmptyRepository.inPostgres());
    }
}
