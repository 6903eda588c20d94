/**
 * Migration n takes a library from version n − 1 to n. They are plain SQL, so that none changes
 * when the code does. Never edit one that has been released: add the next.
 */
export const migrations: readonly string[] = [
  `
  -- Ids are never used twice (AUTOINCREMENT), so that a cache may be keyed by them.
  CREATE TABLE blobs (id INTEGER PRIMARY KEY AUTOINCREMENT) STRICT;

  CREATE TABLE chunks (
    blob_id INTEGER NOT NULL REFERENCES blobs,
    position INTEGER NOT NULL,
    bytes BLOB NOT NULL,
    PRIMARY KEY (blob_id, position)
  ) STRICT;

  CREATE TABLE datasets (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    deleted_at INTEGER
  ) STRICT;

  -- A dataset's current version is its newest.
  CREATE TABLE versions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    dataset_id INTEGER NOT NULL REFERENCES datasets ON DELETE CASCADE,
    created_at INTEGER NOT NULL,
    row_count INTEGER NOT NULL,
    column_count INTEGER NOT NULL,
    table_blob INTEGER NOT NULL REFERENCES blobs,
    file_blob INTEGER NOT NULL REFERENCES blobs,
    file_bytes INTEGER NOT NULL,
    file_row_count INTEGER NOT NULL,
    subset_blob INTEGER REFERENCES blobs,
    reading TEXT NOT NULL,
    columns TEXT NOT NULL
  ) STRICT;
  CREATE INDEX versions_by_dataset ON versions (dataset_id);

  CREATE TABLE models (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    dataset_id INTEGER REFERENCES datasets ON DELETE CASCADE,
    version_id INTEGER REFERENCES versions,
    file_blob INTEGER NOT NULL REFERENCES blobs,
    created_at INTEGER NOT NULL,
    saved_at INTEGER,
    deleted_at INTEGER,
    name TEXT NOT NULL,
    notes TEXT NOT NULL,
    summary TEXT NOT NULL
  ) STRICT;
  CREATE INDEX models_by_dataset ON models (dataset_id);
  CREATE INDEX models_by_version ON models (version_id);
  CREATE INDEX models_by_blob ON models (file_blob);

  CREATE TABLE results (
    model_id INTEGER NOT NULL REFERENCES models ON DELETE CASCADE,
    kind TEXT NOT NULL,
    value_blob INTEGER NOT NULL REFERENCES blobs,
    PRIMARY KEY (model_id, kind)
  ) STRICT;
  CREATE INDEX results_by_blob ON results (value_blob);

  CREATE TABLE state (key TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT;
  `,
  `
  -- The model file's version whose schemas a summary or remembered settings follow.
  ALTER TABLE models ADD COLUMN summary_version INTEGER NOT NULL DEFAULT 1;
  ALTER TABLE state ADD COLUMN version INTEGER NOT NULL DEFAULT 1;
  -- These were in V8's own format. Each is computed again when it is wanted.
  DELETE FROM results;
  `
]
