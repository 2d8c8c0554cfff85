/**
 * New tables, by name. Unlike a migration, an addition leaves the schema's version as it is, so a host of an earlier
 * release goes on working beside it. So it may only create tables and their indexes, its foreign keys to earlier tables
 * cascade, and its readers expect that such a host has added or deleted rows without it. A released entry never changes.
 */
export const ADDITIONS: Readonly<Record<string, string>> = {
  'project-memory': `
CREATE TABLE outcome_project_gates (project TEXT PRIMARY KEY, gate TEXT NOT NULL);
CREATE TABLE outcome_known_failures (
  project TEXT NOT NULL, test TEXT NOT NULL, file TEXT, cause TEXT, PRIMARY KEY (project, test)
);`,
  'project-checks': `
CREATE TABLE outcome_project_checks (project TEXT NOT NULL, command TEXT NOT NULL, PRIMARY KEY (project, command));`,
}
