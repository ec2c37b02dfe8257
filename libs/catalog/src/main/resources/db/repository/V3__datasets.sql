-- The pointer to each dataset's current version. One that has been deleted has no name, and stays until its files are gone.
CREATE TABLE rekindle_datasets (
    id varchar PRIMARY KEY,
    name varchar UNIQUE,
    version bigint NOT NULL,
    manifest varchar
);

-- The versions whose files are kept. One is used until it is replaced, and for as long as a reader has it open.
CREATE TABLE rekindle_dataset_versions (
    dataset varchar NOT NULL,
    version bigint NOT NULL,
    manifest varchar NOT NULL,
    used timestamp with time zone NOT NULL,
    PRIMARY KEY (dataset, version)
);

-- Files that are yet to be published. The row is written before them, and nothing is published once it is gone.
CREATE TABLE rekindle_dataset_drafts (
    id varchar PRIMARY KEY,
    dataset varchar NOT NULL,
    expires timestamp with time zone NOT NULL
);

-- An upload is a draft. Once it is published it has an outcome, which a repeated request gets until it expires.
CREATE TABLE rekindle_uploads (
    id varchar PRIMARY KEY REFERENCES rekindle_dataset_drafts ON DELETE CASCADE,
    owner varchar NOT NULL,
    name varchar,
    terms varchar NOT NULL,
    outcome varchar
);
CREATE INDEX rekindle_uploads_owner ON rekindle_uploads (owner);

CREATE TABLE rekindle_upload_chunks (
    upload varchar NOT NULL REFERENCES rekindle_uploads ON DELETE CASCADE,
    table_name varchar NOT NULL,
    name varchar NOT NULL,
    received bigint NOT NULL,
    stored bigint NOT NULL,
    chunk varchar NOT NULL,
    PRIMARY KEY (upload, table_name, name)
);
