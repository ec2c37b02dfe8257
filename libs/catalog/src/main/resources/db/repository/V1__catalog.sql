-- One row. Writers lock it, which puts all changes in one order. A migration that running processes could not safely
-- ignore raises the format, and those that do not know it then refuse.
CREATE TABLE rekindle_repository (
    id integer PRIMARY KEY,
    identifier varchar NOT NULL,
    revision bigint NOT NULL,
    format integer NOT NULL
);

-- The recent revisions, which are also the outbox. The random stamp tells a revision from one that has the same number
-- after a restore.
CREATE TABLE rekindle_revisions (
    revision bigint PRIMARY KEY,
    stamp bigint NOT NULL,
    published boolean NOT NULL
);

CREATE TABLE rekindle_entities (
    kind varchar NOT NULL,
    name varchar NOT NULL,
    draft boolean NOT NULL,
    version bigint NOT NULL,
    document varchar NOT NULL,
    PRIMARY KEY (name, kind, draft)
);
CREATE INDEX rekindle_entities_version ON rekindle_entities (version);

-- Kept for as long as their revisions are.
CREATE TABLE rekindle_deletions (
    revision bigint NOT NULL,
    kind varchar NOT NULL,
    name varchar NOT NULL,
    draft boolean NOT NULL
);
CREATE INDEX rekindle_deletions_revision ON rekindle_deletions (revision);

-- Every node that may hold a lease, and the revision that it has taken up.
CREATE TABLE rekindle_nodes (
    node varchar PRIMARY KEY,
    revision bigint NOT NULL,
    lease_ms bigint NOT NULL
);

CREATE TABLE rekindle_audit (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    happened timestamp with time zone NOT NULL,
    type varchar NOT NULL,
    principal varchar,
    assumed varchar,
    action varchar NOT NULL,
    target varchar,
    detail varchar,
    occurrences bigint NOT NULL
);
CREATE INDEX rekindle_audit_happened ON rekindle_audit (happened);
CREATE INDEX rekindle_audit_type ON rekindle_audit (type, id);

-- The slot is NEXT until a run begins, BEGUN until it ends, and then NULL.
CREATE TABLE rekindle_runs (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    job varchar NOT NULL,
    subject varchar NOT NULL,
    cause varchar NOT NULL,
    state varchar NOT NULL,
    slot varchar,
    due timestamp with time zone NOT NULL,
    attempts integer DEFAULT 0 NOT NULL,
    failures integer DEFAULT 0 NOT NULL,
    worker varchar,
    done bigint DEFAULT 0 NOT NULL,
    total bigint DEFAULT 0 NOT NULL,
    format integer DEFAULT 0 NOT NULL,
    resume_from varchar,
    outcome varchar,
    created timestamp with time zone NOT NULL,
    ended timestamp with time zone,
    UNIQUE (slot, job, subject)
);
CREATE INDEX rekindle_runs_subject ON rekindle_runs (job, subject, id);

CREATE TABLE rekindle_schedules (
    job varchar NOT NULL,
    subject varchar NOT NULL,
    version bigint NOT NULL,
    due timestamp with time zone NOT NULL,
    PRIMARY KEY (job, subject)
);

CREATE TABLE rekindle_workers (
    name varchar PRIMARY KEY,
    due timestamp with time zone NOT NULL
);

INSERT INTO rekindle_repository VALUES (1, '${identifier}', 0, 1);
INSERT INTO rekindle_revisions VALUES (0, 0, TRUE);
