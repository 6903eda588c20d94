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
  `,
  `
  -- One reading of one file. The copy of another dataset's table has no file.
  CREATE TABLE sources (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    row_count INTEGER NOT NULL,
    table_blob INTEGER NOT NULL REFERENCES blobs,
    columns TEXT NOT NULL,
    reading TEXT NOT NULL,
    file_blob INTEGER REFERENCES blobs,
    file_bytes INTEGER NOT NULL,
    -- A subset from before version 3 did not record its rule, and so lists which of the file's rows it has.
    file_row_count INTEGER NOT NULL,
    subset_blob INTEGER REFERENCES blobs
  ) STRICT;

  -- The sources and the steps that make a version's table. Undo goes back along previous_id.
  CREATE TABLE definitions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    previous_id INTEGER REFERENCES definitions ON DELETE SET NULL,
    change TEXT NOT NULL,
    tables TEXT NOT NULL,
    steps TEXT NOT NULL,
    effects TEXT NOT NULL
  ) STRICT;
  CREATE INDEX definitions_by_previous ON definitions (previous_id);

  CREATE TABLE definition_sources (
    definition_id INTEGER NOT NULL REFERENCES definitions ON DELETE CASCADE,
    source_id INTEGER NOT NULL REFERENCES sources,
    PRIMARY KEY (definition_id, source_id)
  ) STRICT;
  CREATE INDEX definition_sources_by_source ON definition_sources (source_id);

  -- Each version becomes one source, and a step for each of its formulas.
  INSERT INTO sources (id, row_count, table_blob, columns, reading, file_blob, file_bytes, file_row_count, subset_blob)
  SELECT id, row_count, table_blob,
    (SELECT json_group_array(json(value) ORDER BY key) FROM json_each(columns) WHERE value -> 'computed' IS NULL),
    reading, file_blob, file_bytes, file_row_count, subset_blob
  FROM versions;

  -- A formula could use any other, but a step only those before it. It has more inputs than any that it uses.
  INSERT INTO definitions (id, change, tables, steps, effects)
  SELECT v.id, '',
    json_array(json_object('name', d.name, 'fileColumn', NULL,
      'batches', json_array(json_object('mode', 'stack', 'files', json_array(v.id))))),
    (WITH formulas AS MATERIALIZED (
        SELECT key, value ->> 'name' AS name, value -> 'computed' ->> 'text' AS text,
          value -> 'computed' -> 'inputs' AS inputs
        FROM json_each(v.columns) WHERE value -> 'computed' NOT NULL)
      SELECT json_group_array(json_object('kind', 'formula', 'name', f.name, 'text', f.text)
        ORDER BY iif(EXISTS (SELECT 1 FROM json_each(f.inputs) input JOIN formulas used ON used.name = input.value),
          json_array_length(f.inputs), 0), f.key)
      FROM formulas f),
    '[]'
  FROM versions v JOIN datasets d ON d.id = v.dataset_id;
  INSERT INTO definition_sources SELECT id, id FROM versions;

  ALTER TABLE versions ADD COLUMN definition_id INTEGER REFERENCES definitions;
  UPDATE versions SET definition_id = id;
  CREATE INDEX versions_by_definition ON versions (definition_id);
  ALTER TABLE versions DROP COLUMN file_blob;
  ALTER TABLE versions DROP COLUMN file_bytes;
  ALTER TABLE versions DROP COLUMN file_row_count;
  ALTER TABLE versions DROP COLUMN subset_blob;
  ALTER TABLE versions DROP COLUMN reading;

  -- The rows that a model scored, as a CSV file. A run is used once it has been exported, or has outcomes.
  CREATE TABLE runs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    model_id INTEGER NOT NULL REFERENCES models ON DELETE CASCADE,
    name TEXT NOT NULL,
    origin TEXT NOT NULL,
    scored_at INTEGER NOT NULL,
    row_count INTEGER NOT NULL,
    file_blob INTEGER NOT NULL REFERENCES blobs,
    file_bytes INTEGER NOT NULL,
    reading TEXT NOT NULL,
    outcomes_name TEXT,
    is_used INTEGER NOT NULL DEFAULT 0
  ) STRICT;
  CREATE INDEX runs_by_model ON runs (model_id);
  `
]
