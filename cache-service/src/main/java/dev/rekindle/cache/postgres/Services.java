package dev.rekindle.cache.postgres;

import dev.rekindle.cache.Authenticator;
import dev.rekindle.cache.Reads;
import dev.rekindle.cache.RequestBudget;
import dev.rekindle.cache.postgres.command.Scripts;

/** What all connections share. */
record Services(
        Reads reads,
        Authenticator authenticator,
        RequestBudget budget,
        Scripts scripts,
        Backends backends,
        Pins pins,
        boolean offersTls) {}
