// Test runs as plain data, for the tables of the verdict rules.
import { buildCriterion, commandCheck } from '../../../src/domain/build-criterion.ts'
import { verbatim } from '../../../src/domain/reasons/reason.ts'

export const failing = (id, cause = 'expected 1') => ({ id, status: 'failed', file: id.split('::')[0], cause })

let made = 0

/** A trustworthy run of these files in full, on today's code. It fails if `results` holds a failure. */
export function run(files, results = [], { on = 'now', epoch = 0, ...more } = {}) {
  const failed = results.filter(({ status }) => status === 'failed').length
  const id = `row-${made++}`
  return {
    runner: 'pytest',
    command: `pytest ${files.join(' ')}`,
    folder: '',
    selection: { whole: false, files, partOf: [] },
    outcome: failed > 0 ? 'fail' : 'pass',
    reason: verbatim('why'),
    strength: 'strong',
    passed: 5,
    failed,
    results,
    failuresComplete: failed > 0,
    trustworthy: true,
    drivers: [],
    onStartWith: on === 'start' ? [] : undefined,
    row: {
      id,
      observedAt: made,
      strength: 'strong',
      workspaceState: { epoch, fingerprint: on },
      fact: { kind: 'verifier', origin: { sessionId: 's', key: id } },
      testRun: { startedBy: 'agent' },
    },
    ...more,
  }
}

export const inPart = (file, more = {}) =>
  run([], [], { command: `pytest ${file} -k x`, selection: { whole: false, files: [], partOf: [file] }, ...more })

export const changed = (path, role = 'source', status = 'modified') => ({
  path,
  role,
  status,
  language: 'python',
  hash: 'h',
})

export const facts = (runs, more = {}) => ({
  criterion: buildCriterion(commandCheck('pytest'), 'detection'),
  evidence: runs.map(({ row }) => row),
  workspace: { now: 0, hasWorkspace: true, changedSince: (content) => (content === 'now' ? [] : ['a.py']) },
  runs,
  onStart: runs.filter(({ onStartWith }) => onStartWith),
  ownRunners: ['pytest'],
  change: [changed('a.py')],
  known: [],
  allowsOld: false,
  flaky: [],
  isRequested: () => false,
  ...more,
})
