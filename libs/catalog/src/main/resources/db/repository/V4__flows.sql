-- Each table that a flow loads. The attempt that has its turn keeps it for as long as it keeps its run.
CREATE TABLE rekindle_loaded_tables (
    name varchar PRIMARY KEY,
    run bigint,
    attempt integer,
    -- How long its last load took.
    millis bigint,
    -- Microseconds from 1970. It has every row up to then, whatever later loads bring.
    complete_to bigint
);

-- One flow's part in a run.
CREATE TABLE rekindle_loads (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    run bigint NOT NULL REFERENCES rekindle_runs ON DELETE CASCADE,
    flow varchar NOT NULL,
    trigger_name varchar,
    state varchar NOT NULL,
    started timestamp with time zone,
    ended timestamp with time zone,
    rows_read bigint DEFAULT 0 NOT NULL,
    rows_added bigint DEFAULT 0 NOT NULL,
    rows_removed bigint DEFAULT 0 NOT NULL,
    outcome varchar,
    UNIQUE (run, flow)
);
CREATE INDEX rekindle_loads_flow ON rekindle_loads (flow, id);
