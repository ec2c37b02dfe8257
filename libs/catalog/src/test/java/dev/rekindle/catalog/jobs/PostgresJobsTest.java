package dev.rekindle.catalog.jobs;

import dev.rekindle.catalog.EmptyRepository;

class PostgresJobsTest extends JobsContract {
    PostgresJobsTest() {
        super(EmptyRepository.inPostgres());
    }
}
