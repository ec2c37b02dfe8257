-- The query history. Times are seconds from 1970, and "touched" is when a row was last written, by this database's clock.

-- One row, which every writer of the history locks. The entries weigh at most this much.
CREATE TABLE rekindle_history_size (
    id integer PRIMARY KEY,
    weight bigint NOT NULL
);
INSERT INTO rekindle_history_size VALUES (1, 0);

-- The edition that each source's history belongs to.
CREATE TABLE rekindle_history_sources (
    source varchar PRIMARY KEY,
    edition varchar NOT NULL
);

CREATE TABLE rekindle_history (
    id varchar PRIMARY KEY,
    source varchar NOT NULL,
    cache_key varchar NOT NULL,
    shape varchar NOT NULL,
    span bigint NOT NULL,
    touched bigint NOT NULL,
    weight integer NOT NULL,
    document varchar NOT NULL
);
CREATE INDEX rekindle_history_key ON rekindle_history (cache_key);
CREATE INDEX rekindle_history_source ON rekindle_history (source, id);

-- The users that each entry names.
CREATE TABLE rekindle_history_users (
    name varchar NOT NULL,
    id varchar NOT NULL REFERENCES rekindle_history ON DELETE CASCADE,
    PRIMARY KEY (id, name)
);
CREATE INDEX rekindle_history_users_name ON rekindle_history_users (name, id);

-- What each user's latest token said.
CREATE TABLE rekindle_history_claims (
    name varchar PRIMARY KEY,
    provider varchar NOT NULL,
    seen bigint NOT NULL,
    touched bigint NOT NULL,
    document varchar NOT NULL
);

CREATE TABLE rekindle_history_days (
    source varchar NOT NULL,
    epoch_day bigint NOT NULL,
    document varchar NOT NULL,
    PRIMARY KEY (source, epoch_day)
);

-- The last event of each sender that has been counted.
CREATE TABLE rekindle_history_senders (
    name varchar PRIMARY KEY,
    counted bigint NOT NULL,
    touched bigint NOT NULL
);

-- Users and sources whose reads from before a revision are not to be taken up.
CREATE TABLE rekindle_history_forgotten (
    name varchar PRIMARY KEY,
    revision bigint NOT NULL,
    touched bigint NOT NULL
);
