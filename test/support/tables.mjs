import Database from 'better-sqlite3'

/** The tables that a migration creates, less those that SQLite keeps for the search index. */
export const tablesOf = (migration) =>
  new Database(':memory:')
    .exec(migration)
    .prepare("SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT GLOB 'finding_search_*'")
    .pluck()
    .all()
