// Ways in which a ledger that holds a task goes wrong. The tests in the real host use them too.
import { chmodSync, readFileSync, statSync, truncateSync, writeFileSync } from 'node:fs'
import Database from 'better-sqlite3'

export function withSql(file, work) {
  const database = new Database(file)
  try {
    return typeof work === 'string' ? void database.exec(work) : work(database)
  } finally {
    database.close()
  }
}

const overwrite = (file, at, length) => writeFileSync(file, readFileSync(file).fill(0xa5, at, at + length))
const halve = (file) => truncateSync(file, Math.floor(statSync(file).size / 2))
const rewrite = (from, to) => (file) => writeFileSync(file, readFileSync(file, 'latin1').replace(from, to), 'latin1')

function overwriteTable(file) {
  const page = withSql(file, (database) =>
    database.prepare("SELECT rootpage FROM sqlite_schema WHERE name = 'outcome_exports'").pluck().get(),
  )
  overwrite(file, (page - 1) * 4096, 4096)
}

const damage = (route, name, code, says, apply) => ({
  route,
  name,
  code,
  says,
  apply,
  file: route === 'json' ? 'json' : 'database',
})
const [STORAGE, VERSION] = ['storage-error', 'schema-version-unsupported']

export const DAMAGE = [
  damage('sqlite', 'damaged', STORAGE, /damaged|malformed/, overwriteTable),
  damage('sqlite', 'truncated', STORAGE, /malformed/, halve),
  damage('sqlite', 'read-only', STORAGE, /read-?only/, (file) => chmodSync(file, 0o400)),
  damage('sqlite', 'newer', VERSION, /schema version 99/, (file) =>
    withSql(file, "INSERT INTO schema_migrations VALUES (99, 'x', 'later')"),
  ),
  damage('sqlite', 'of another checksum', VERSION, /migration 1 has another checksum/, (file) =>
    withSql(file, "UPDATE schema_migrations SET checksum = 'x' WHERE version = 1"),
  ),
  damage('sqlite', 'emptied', STORAGE, /it is empty/, (file) => truncateSync(file)),
  damage('sqlite', 'without its header', STORAGE, /not a database/, (file) => overwrite(file, 0, 100)),
  damage('sqlite', "another program's", STORAGE, /another program/, (file) =>
    withSql(file, 'DROP TABLE schema_migrations'),
  ),
  damage('sqlite', 'with a bad row', STORAGE, /table contracts, key olc-\w+: revision/, (file) =>
    withSql(file, "UPDATE outcome_contracts SET value = json_set(value, '$.revision', 0)"),
  ),
  damage(
    'json',
    'damaged',
    STORAGE,
    /table contracts, key olc-\w+: revision/,
    rewrite('"revision": 1', '"revision": "one"'),
  ),
  damage('json', 'truncated', STORAGE, /JSON/, halve),
  damage('json', 'read-only', STORAGE, /read-only/, (file) => chmodSync(file, 0o400)),
  damage('json', 'newer', VERSION, /version 2/, rewrite('"version": 1', '"version": 2')),
  damage('json', 'emptied', STORAGE, /JSON/, (file) => truncateSync(file)),
  damage(
    'json',
    'with a newer row',
    VERSION,
    /table contracts, key olc-\w+: schemaVersion/,
    rewrite('"schemaVersion": 1', '"schemaVersion": 2'),
  ),
  damage('json', 'with bytes that are no text', STORAGE, /utf-8/, rewrite('"sessionId": "', '"sessionId": "\xff')),
  damage('json', "another unit's", STORAGE, /unit\.name/, rewrite('"outcome_loop"', '"goals"')),
]
