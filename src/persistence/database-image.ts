// SQLite cannot read a database in WAL mode without writing beside it. On a full or read-only disk, a copy in memory stands in.
import { mkdtempSync, readFileSync, rmSync, statSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { copyPrivately } from './copy-files.ts'
import { inFile } from './files.ts'
import { stampOf } from './json-file.ts'
import { Busy, type Sql } from './sql.ts'

/** Where the header says which kind of journal the file uses. A database in memory has no write-ahead log. */
const JOURNAL_KIND = { from: 18, to: 20, rollback: 1 }

export const stampOfDatabase = (file: string): string => inFile(file, () => stampOf(file) + stampOf(`${file}-wal`))

/** Only SQLite can apply the log that a killed or running host has left, and only where it may write. */
function imageWithLog(file: string, open: (file: string) => Sql): Buffer {
  const folder = mkdtempSync(join(tmpdir(), 'outcome-ledger-'))
  try {
    const copy = join(folder, 'ledger.sqlite')
    for (const suffix of ['', '-wal']) copyPrivately(file + suffix, copy + suffix)
    const sql = open(copy)
    try {
      return sql.image()
    } finally {
      sql.close()
    }
  } finally {
    rmSync(folder, { recursive: true, force: true })
  }
}

/** The database as it was at `stamp`, for a process that has no connection to it. */
export function readImage(file: string, stamp: string, open: (file: string) => Sql): Buffer {
  const image = inFile(file, () =>
    statSync(`${file}-wal`, { throwIfNoEntry: false })?.size ? imageWithLog(file, open) : readFileSync(file),
  )
  if (stampOfDatabase(file) !== stamp) throw new Busy(file)
  return image.fill(JOURNAL_KIND.rollback, JOURNAL_KIND.from, JOURNAL_KIND.to)
}
