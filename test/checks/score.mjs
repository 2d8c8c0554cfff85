import { readFileSync } from 'node:fs'
import { assessJunit, assessRun } from '../../src/checks/index.ts'

export const readRows = (path) =>
  readFileSync(path, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))

/** Sorts labelled runs by what is wrong with our answer. Each list holds one line a row. */
export function score(rows) {
  const result = {
    rows: rows.length,
    decidable: 0,
    falsePasses: [],
    falseFails: [],
    missed: [],
    wrongCounts: [],
    looksLikePass: [],
  }
  for (const row of rows) {
    const { truth } = row
    const got = row.kind === 'junit' ? assessJunit(row.stdout) : assessRun(row)
    const note = `${row.id} (${row.command}): ${JSON.stringify(truth)}, got ${JSON.stringify(got)}`
    if (row.decidable) result.decidable++
    if (got.outcome === 'pass' && truth.outcome !== 'pass')
      result[row.looksLikePass ? 'looksLikePass' : 'falsePasses'].push(note)
    else if (got.outcome === 'fail' && truth.outcome === 'pass') result.falseFails.push(note)
    else if (row.decidable && truth.outcome !== 'none' && got.outcome !== truth.outcome) result.missed.push(note)
    else if (row.countsVisible && Object.keys(truth).some((key) => key !== 'outcome' && (got[key] ?? 0) !== truth[key]))
      result.wrongCounts.push(note)
  }
  return result
}
