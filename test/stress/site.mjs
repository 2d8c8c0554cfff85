// A home with workers on it, and what must hold there whatever became of them.
import { spawn } from 'node:child_process'
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { fileURLToPath } from 'node:url'
import { expect, onTestFinished } from 'vitest'
import { sha256 } from '../../src/domain/ids.ts'
import { inspect } from '../../src/persistence/inspect.ts'
import { MIGRATIONS } from '../../src/persistence/migrations/index.ts'
import { Store } from '../../src/persistence/store.ts'
import { shapes, writeFiles } from '../support/project.mjs'
import { scratch } from '../support/scratch.mjs'

const WORKER = fileURLToPath(new URL('worker.mjs', import.meta.url))
const env = { ...process.env, NODE_COMPILE_CACHE: scratch() }
const upTo = (count) => Array.from({ length: count }, (_, index) => index + 1)

function checkSessions({ sql, sidecar }, acknowledged) {
  const cursors = new Map(sidecar.tables.entries('session_cursors'))
  const tasks = sidecar.contracts()
  expect(new Set(tasks.map(({ sessionId }) => sessionId)).size, 'one task a session').toBe(tasks.length)
  expect(tasks.map(({ sessionId }) => sessionId)).toEqual(expect.arrayContaining([...cursors.keys()]))
  for (const { id, sessionId } of tasks) {
    expect(
      sidecar.evidence(id).map(({ sourceRef }) => sourceRef.seq),
      'each event up to the cursor, once',
    ).toEqual(upTo(cursors.get(sessionId)?.lastSeq ?? 0))
    expect(sql.get('SELECT 1 FROM outcome_attachments WHERE contract_id = ?', id), 'the baseline').toBeDefined()
  }
  for (const { session, lastSeq } of acknowledged.filter((line) => line.session))
    expect(cursors.get(session)?.lastSeq).toBeGreaterThanOrEqual(lastSeq)
}

function checkFindings({ sql }, acknowledged) {
  const all =
    sql.all(`SELECT id, statement, lifecycle_state AS state, (SELECT group_concat(to_finding_id) FROM finding_relations WHERE from_finding_id = id) AS replaces
    FROM findings ORDER BY rowid`)
  for (const [name, chain] of Map.groupBy(all, ({ statement }) => statement.split(' ')[0])) {
    expect(chain).toMatchObject(
      upTo(chain.length).map((n) => ({
        statement: `${name} is at ${n}`,
        state: n === chain.length ? 'current' : 'superseded',
        replaces: chain[n - 2]?.id ?? null,
      })),
    )
  }
  expect(all.map(({ id }) => id)).toEqual(expect.arrayContaining(acknowledged.flatMap(({ finding }) => finding ?? [])))
}

export async function checkHome(home, acknowledged = []) {
  const store = new Store(home)
  try {
    await inspect(store)
    await store.read((transaction) => {
      expect(transaction.sql.all('SELECT version FROM schema_migrations').map(({ version }) => version)).toEqual(
        upTo(MIGRATIONS.length),
      )
      checkSessions(transaction, acknowledged)
      checkFindings(transaction, acknowledged)
      for (const { manifest, path, digest } of acknowledged.filter((line) => line.manifest)) {
        expect([
          transaction.sidecar.tables.get('exports', manifest)?.contentDigest,
          sha256(readFileSync(path)),
        ]).toEqual([digest, digest])
      }
    })
  } finally {
    store.close()
  }
}

export function createSite(route) {
  const [home, cwd, out] = [scratch(), writeFiles(scratch(), shapes()), scratch()]
  const acknowledged = []

  /** `limitKiB` caps the size of each file that the worker writes. It waits for `go`. */
  function start({ name = 'solo', limitKiB, onLine, ...job }) {
    const argv = [process.execPath, WORKER, JSON.stringify({ home, cwd, out, route, name, ...job })]
    const [program, ...args] = limitKiB ? ['bash', '-c', `ulimit -f ${limitKiB}; exec "$@"`, 'bash', ...argv] : argv
    const child = spawn(program, args, { env, stdio: ['pipe', 'pipe', 'inherit'] })
    onTestFinished(() => void child.kill('SIGKILL'))
    const [ready, lines] = [Promise.withResolvers(), []]
    createInterface({ input: child.stdout }).on('line', (text) => {
      const line = JSON.parse(text)
      if (line.ready) ready.resolve()
      else for (const list of [lines, acknowledged]) list.push(line)
      onLine?.(lines.length, child)
    })
    const ended = new Promise((resolve) =>
      child.on('close', (exitCode, signal) =>
        resolve({
          exitCode,
          signal,
          done: lines.filter(({ fault }) => !fault).length,
          faults: lines.filter(({ fault }) => fault),
        }),
      ),
    )
    return { ready: Promise.race([ready.promise, ended]), go: () => (child.stdin.end(), ended) }
  }

  async function check() {
    await checkHome(home, acknowledged)
    for (const name of readdirSync(out).filter((each) => each.endsWith('.jsonl')))
      expect(readFileSync(join(out, name), 'utf8'), 'no half export').toMatch(/^\{.*\}\n$/)
  }
  return { home, acknowledged, start, check }
}
