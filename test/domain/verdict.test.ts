import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { bindRun } from '../../src/domain/binding.ts'
import { buildCriterion, commandCheck, testIntegrityCriterion } from '../../src/domain/build-criterion.ts'
import { judgeEvidence } from '../../src/domain/rules/judge-evidence.ts'
import { aggregate } from '../../src/domain/verdict.ts'
import { evidenceRow } from '../../src/service/rows.ts'

const seeded = { seed: 2026, numRuns: 500 }
const check = buildCriterion(commandCheck('npm test'), 'detection')
const moment = { now: 0, hasWorkspace: true, changedSince: (fingerprint) => (fingerprint === 'now' ? [] : ['a.js']) }

const rowsOf = (runs) =>
  runs.map(({ outcome, fingerprint = 'now', epoch = 0, narrowed, startedBy = 'agent' }, key) =>
    evidenceRow(
      { id: 'olc-1', revision: 1 },
      {
        criterionId: check.id,
        source: 'session-event',
        workspaceState: { epoch, fingerprint: fingerprint ?? undefined },
        fact: {
          kind: 'verifier',
          providerId: 'x',
          verdict: outcome,
          detail: '',
          origin: { sessionId: 's', key: String(key) },
        },
        checkRun: { commandLabel: 'npm test', commandDigest: '', outcome, reason: 'why', narrowed, startedBy },
      },
    ),
  )
const judged = (...runs) => judgeEvidence(check, rowsOf(runs), moment)

test.each([
  [
    'a later run on other code does not count',
    [{ outcome: 'pass' }, { outcome: 'fail', fingerprint: 'other' }],
    'pass',
  ],
  ['a run without a result leaves a failure standing', [{ outcome: 'fail' }, { outcome: 'unknown', epoch: 1 }], 'fail'],
  ['a narrowed run can fail', [{ outcome: 'pass' }, { outcome: 'fail', narrowed: true, epoch: 1 }], 'fail'],
  ['retrying until green is a conflict', [{ outcome: 'fail' }, { outcome: 'pass' }, { outcome: 'pass' }], 'unknown'],
  ['an install in between lets the later run win', [{ outcome: 'fail' }, { outcome: 'pass', epoch: 1 }], 'pass'],
  [
    'a person settles a conflict',
    [{ outcome: 'pass' }, { outcome: 'fail' }, { outcome: 'pass', startedBy: 'person' }],
    'pass',
  ],
])('%s', (_, runs, status) => {
  expect(judged(...runs).status).toBe(status)
})

test("a check passes only if its last deciding run on today's code was a whole pass", async () => {
  const run = fc.record({
    outcome: fc.constantFrom('pass', 'fail', 'unknown'),
    fingerprint: fc.constantFrom('now', 'other', null),
    narrowed: fc.boolean(),
    epoch: fc.nat(3),
    startedBy: fc.constantFrom('agent', 'person'),
  })
  await fc.assert(
    fc.property(fc.array(run, { maxLength: 6 }), (runs) => {
      const last = runs.findLast(
        ({ outcome, fingerprint, narrowed }) =>
          fingerprint === 'now' && (outcome === 'fail' || (outcome === 'pass' && !narrowed)),
      )
      expect(last ? [last.outcome, 'unknown'] : ['unknown']).toContain(judged(...runs).status)
    }),
    seeded,
  )
})

test('a task passes only with a real pass, and no deciding criterion undecided', async () => {
  const entry = fc.record({
    status: fc.constantFrom('pass', 'fail', 'unknown'),
    required: fc.boolean(),
    severity: fc.constantFrom('blocking', 'warning'),
    vetoOnly: fc.boolean(),
  })
  await fc.assert(
    fc.property(fc.array(entry, { maxLength: 4 }), (entries) => {
      const criteria = entries.map(({ required, severity, vetoOnly }) => ({
        ...(vetoOnly ? testIntegrityCriterion() : check),
        required,
        severity,
      }))
      const deciding = entries.filter(({ required, severity }) => required && severity === 'blocking')
      const passes = deciding.every(({ status }) => status === 'pass') && deciding.some(({ vetoOnly }) => !vetoOnly)
      const expected = deciding.some(({ status }) => status === 'fail') ? 'failed' : passes ? 'passed' : 'inconclusive'
      expect(
        aggregate(
          { criteria },
          entries.map(({ status }) => ({ status })),
        ).status,
      ).toBe(expected)
    }),
    seeded,
  )
})

const source = { path: 'a.js', hash: 'h' }
const stray = { path: 'out.bin', hash: 'h', output: 'plausible' }
test.each([
  ['an edit before it', { writesBefore: true, changes: [source] }, { fingerprint: 'after' }],
  ['an edit after it', { writesAfter: true, changes: [source] }, { fingerprint: 'before' }],
  [
    'writers on both sides, though nothing differs',
    { writesBefore: true, writesAfter: true },
    { unbound: expect.any(String) },
  ],
  [
    'only scripts on both sides',
    { writesBefore: true, writesAfter: true, onlyCheckNeighbours: true },
    { fingerprint: 'after' },
  ],
  ['a source that changed by itself', { changes: [source] }, { unbound: 'a.js changed while it ran' }],
  ['its own output', { changes: [stray] }, { fingerprint: 'after', ownOutputs: { 'out.bin': 'h' } }],
  [
    'what a script wrote before it',
    { writesBefore: true, onlyCheckNeighbours: true, changes: [stray] },
    { fingerprint: 'after' },
  ],
  [
    'a file that another call may have written',
    { changes: [stray], overlapped: true },
    { unbound: 'out.bin changed while it ran' },
  ],
])('binding a run with %s', (_, circumstances, binding) => {
  const quiet = {
    before: 'before',
    after: 'after',
    changes: [],
    writesBefore: false,
    writesAfter: false,
    onlyCheckNeighbours: false,
    overlapped: false,
  }
  const { unboundData: _data, ...bound } = bindRun({ ...quiet, ...circumstances })
  expect(bound).toEqual(binding)
})

test("a criterion's id comes from what it demands", () => {
  expect(buildCriterion({ ...commandCheck('npm test'), description: 'Green' }, 'person').id).toBe(check.id)
  expect(buildCriterion(commandCheck('npm run lint'), 'detection').id).not.toBe(check.id)
})
