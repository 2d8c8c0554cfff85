import { LedgerError } from '../domain/errors.ts'
import { sha256 } from '../domain/ids.ts'
import { ADDITIONS } from './migrations/additions.ts'
import { MIGRATIONS } from './migrations/index.ts'
import type { Sql } from './sql.ts'

const CHECKSUMS = MIGRATIONS.map(sha256)

/** How many migrations the database has. Throws unless they are exactly ours. */
export function appliedMigrations(sql: Sql): number {
  const applied = sql.all<{ version: number; checksum: string }>(
    'SELECT version, checksum FROM schema_migrations ORDER BY version',
  )
  const newest = applied.at(-1)?.version ?? 0
  if (newest > MIGRATIONS.length) {
    throw new LedgerError(
      'schema-version-unsupported',
      `${sql.file}: it has schema version ${newest}, and this release knows ${MIGRATIONS.length}. Upgrade dsh-outcome-ledger`,
    )
  }
  const altered = applied.find(({ version, checksum }, index) => version !== index + 1 || checksum !== CHECKSUMS[index])
  if (altered)
    throw new LedgerError(
      'schema-version-unsupported',
      `${sql.file}: migration ${altered.version} has another checksum than in this release`,
    )
  return applied.length
}

function currentVersion(sql: Sql): number {
  const tables = sql.all<{ name: string }>("SELECT name FROM sqlite_schema WHERE type = 'table'")
  if (tables.some(({ name }) => name === 'schema_migrations')) return appliedMigrations(sql)
  if (sql.file !== ':memory:') throw new LedgerError('storage-error', `${sql.file}: it is another program's database`)
  return 0
}

const additionKey = (name: string): string => `addition:${name}`

const missingAdditions = (sql: Sql): [name: string, script: string][] =>
  Object.entries(ADDITIONS).filter(([name]) => !sql.get('SELECT 1 FROM outcome_meta WHERE key = ?', additionKey(name)))

const isCurrent = (sql: Sql): boolean => currentVersion(sql) === MIGRATIONS.length && missingAdditions(sql).length === 0

/** Only reads, so that a file that is not ours to change stays untouched. */
export const needsUpgrade = (sql: Sql): boolean => !sql.transaction('DEFERRED', () => isCurrent(sql))

/** One transaction, so a kill leaves the old schema or the new. `first` runs while no other process can write. */
export function upgradeSchema(sql: Sql, first?: () => void): void {
  sql.transaction('IMMEDIATE', () => {
    if (isCurrent(sql)) return
    first?.()
    const from = currentVersion(sql)
    sql.exec(
      'CREATE TABLE IF NOT EXISTS schema_migrations (version INTEGER PRIMARY KEY, checksum TEXT NOT NULL, applied_at TEXT NOT NULL)',
    )
    const now = new Date().toISOString()
    for (const [index, script] of MIGRATIONS.entries()) {
      if (index < from) continue
      sql.exec(script)
      sql.run('INSERT INTO schema_migrations VALUES (?, ?, ?)', index + 1, CHECKSUMS[index], now)
    }
    for (const [name, script] of missingAdditions(sql)) {
      sql.exec(script)
      sql.run('INSERT INTO outcome_meta VALUES (?, ?)', additionKey(name), now)
    }
  })
}
