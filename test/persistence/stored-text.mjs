import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { gunzipSync } from 'node:zlib'
import { filesOf } from '../../src/persistence/files.ts'
import { withSql } from './damage.mjs'

/** Every byte that the ledger has in a home, and every blob decompressed. In lower case, as the search index has words. */
function storedText(home) {
  const { folder, database, json } = filesOf(home)
  const files = readdirSync(home, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => join(parentPath, name))
    .filter((file) => file.startsWith(folder) || file.startsWith(json))
  const bytes = files.map((file) => readFileSync(file))
  const blobs = withSql(database, (sql) => sql.prepare('SELECT bytes FROM outcome_blobs').pluck().all())
  return [files.join(), ...bytes, ...blobs.map((blob) => gunzipSync(blob))]
    .map((each) => each.toString('latin1'))
    .join('\n')
    .toLowerCase()
}

export const secretsIn = (home, secrets) => {
  const text = storedText(home)
  return Object.keys(secrets).filter((place) => text.includes(secrets[place].toLowerCase()))
}
