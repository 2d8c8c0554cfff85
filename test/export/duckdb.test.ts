import { readFileSync } from 'node:fs'
import { DuckDBInstance } from '@duckdb/node-api'
import { expect, test } from 'vitest'
import { testLedger } from './ledger.ts'
import { START } from './tasks.mjs'

test('the documented query combines a folder of exports in DuckDB', async () => {
  const ana = await testLedger([{}, { status: 'failed' }])
  const bo = await testLedger([{ usage: [{ inputTokens: 2000, outputTokens: 50 }] }, { model: 'large' }])
  const idle = await testLedger([{ status: 'not-run', usage: [], goal: 'Nothing yet' }])
  const write = (from, name) =>
    from.run(['export', '--all', '--out', `${ana.cwd}/exports/${name}.jsonl`], { confirm: async () => true })
  await write(ana, 'ana-2026-01-30')
  await ana.ledger.store.write(({ sidecar }) =>
    sidecar.putDisposition({ contractId: ana.ids[0], status: 'rejected', revision: 1, updatedAt: START }, 0),
  )
  await Promise.all([write(ana, 'ana-2026-01-31'), write(bo, 'bo-2026-01-31'), write(idle, 'al-2026-01-31')])

  const [, query] = /```sql\n([^]*?)```/.exec(readFileSync(new URL('../../docs/export.md', import.meta.url), 'utf8'))
  const instance = await DuckDBInstance.create(':memory:', { autoinstall_known_extensions: 'false' })
  const connection = await instance.connect()
  await connection.run(`SET file_search_path = '${ana.cwd}'`)
  expect((await connection.runAndReadAll(query)).getRowsJS()).toEqual([
    ['small', 3n, 2n, 1n, 1550],
    ['large', 1n, 1n, 0n, 1050],
    [null, 1n, 0n, 0n, null],
  ])
  connection.closeSync()
  instance.closeSync()
})
