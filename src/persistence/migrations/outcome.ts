const indexed = (table: string, lookup: string): string =>
  `CREATE INDEX idx_outcome_${table}_${lookup} ON outcome_${table} (${lookup}, at) WHERE ${lookup} IS NOT NULL;`

const sidecarTable = (table: string, ...lookups: string[]): string => `
CREATE TABLE outcome_${table} (
  position INTEGER PRIMARY KEY,
  key TEXT NOT NULL UNIQUE,
  value TEXT NOT NULL,
  at INTEGER NOT NULL${lookups.map((lookup) => `,\n  ${lookup} TEXT`).join('')}
);
${lookups.map((lookup) => indexed(table, lookup)).join('\n')}`

export const OUTCOME_TABLES = `
CREATE TABLE outcome_meta (key TEXT PRIMARY KEY, value TEXT NOT NULL);
${sidecarTable('contracts', 'session_id', 'workspace_root', 'project')}
CREATE INDEX idx_outcome_contracts_at ON outcome_contracts (at);
${sidecarTable('evidence', 'contract_id')}
${sidecarTable('verification_runs', 'contract_id')}
${sidecarTable('dispositions')}
${sidecarTable('session_cursors', 'consumer')}
${sidecarTable('exports', 'contract_id')}
CREATE TABLE outcome_blobs (key TEXT PRIMARY KEY, bytes BLOB NOT NULL);
CREATE TABLE outcome_attachments (
  contract_id TEXT NOT NULL,
  name TEXT NOT NULL,
  part INTEGER NOT NULL,
  blob_key TEXT NOT NULL REFERENCES outcome_blobs (key),
  PRIMARY KEY (contract_id, name, part)
) WITHOUT ROWID;
CREATE INDEX idx_outcome_attachments_blob ON outcome_attachments (blob_key);
CREATE TABLE outcome_deleted (
  contract_id TEXT PRIMARY KEY,
  session_id TEXT NOT NULL,
  created_at INTEGER NOT NULL,
  ended_at INTEGER NOT NULL
);
CREATE INDEX idx_outcome_deleted_session ON outcome_deleted (session_id, created_at);
`
