// A made-up sidecar as dsh-outcome-loop writes one: every table, criterion kind and fact kind, and each known quirk.
import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'

const AT = Date.UTC(2026, 2, 2, 10)
const SESSION = 'session-orchard'
export const [PRUNING, GRAFTING] = ['olc-00000000000000a1', 'olc-00000000000000b2']

const SPECIFICATIONS = [
  { kind: 'command-exit', command: 'make check', expectExitCode: 0 },
  {
    kind: 'test-report',
    framework: 'junit',
    minPassed: 3,
    maxFailed: 0,
    command: 'make check',
    reportPath: 'out/junit.xml',
  },
  { kind: 'file-exists', path: '文档/说明.md' },
  { kind: 'file-absent', path: 'core' },
  { kind: 'file-digest', path: 'trees.csv', algorithm: 'sha256', digest: 'ab'.repeat(32) },
  { kind: 'json-schema', path: 'rows.json', schema: { type: 'object', properties: { 2: { const: null }, a: true } } },
  { kind: 'git-scope', allowedPrefixes: ['src/'], forbiddenPrefixes: ['vendor/'] },
  { kind: 'diagnostic-count', command: 'make lint', maxErrors: 0, maxWarnings: 2 },
  { kind: 'manual', prompt: 'Does the map look right? 🌳' },
  { kind: 'custom', providerId: 'yield', params: { least: 0.5, list: [1, null] } },
]

const facts = (quirks) => [
  {
    kind: 'command',
    argvDigest: 'call_3',
    commandLabel: `make ${'x'.repeat(195)}…`,
    exitCode: -1,
    durationMs: 9,
    outputBytes: 0,
    outputTruncated: false,
    errorCode: 'timeout',
  },
  { kind: 'test-report', framework: 'tap', passed: 3, failed: 0, skipped: 1, sourceLabel: 'make check' },
  { kind: 'file-state', path: '文档/说明.md', exists: true, sizeBytes: 12, mtimeMs: quirks ? AT + 0.4375 : AT },
  { kind: 'git-scope', headDigest: 'c0ffee', changedPaths: ['src/a b.c'], violations: [] },
  { kind: 'diagnostic-count', toolLabel: 'make lint', errors: 0, warnings: 1 },
  { kind: 'user-confirmation', disposition: 'accepted', noteRef: { sessionId: SESSION, seq: 40 } },
  { kind: 'verifier', providerId: 'yield', verdict: 'pass', detail: 'half a pair \ud83c, a NUL \0 and a\r\nline end' },
  { kind: 'turn', turn: 1, reasonKind: 'completed', durationMs: 800 },
  {
    kind: 'usage',
    provider: 'acme',
    model: 'small',
    inputTokens: 30,
    outputTokens: 5,
    totalTokens: 95,
    usageKind: 'exact',
  },
  { kind: 'feedback', textDigest: 'f00d', seq: 41 },
  { kind: 'tool-outcome', toolName: 'read', callId: 'call_1', isError: true, errorCode: 'FS_NOT_FOUND' },
  {
    kind: 'decision',
    source: 'atlas',
    decisionId: 'd1',
    strategy: 'adapt',
    predictedMatch: 0.75,
    predictedEffort: { files: 2, lines: '10-50' },
  },
]

const contract = (id, specifications, more) => ({
  schemaVersion: 1,
  id,
  revision: 1,
  sessionId: SESSION,
  goal: { kind: 'explicit', text: 'Prune the rows' },
  scope: { workspaceRoot: '', pathPrefixes: [], allowActiveVerification: false },
  constraints: [{ id: 'quiet', description: 'Print nothing' }],
  criteria: specifications.map((specification, index) => ({
    id: `olcr-${index}${id.slice(5)}`,
    description: specification.kind,
    kind: specification.kind,
    required: true,
    severity: index === 3 ? 'warning' : 'blocking',
    specification,
    freshness: { invalidateOnWorkspaceChange: index % 2 === 0 },
  })),
  verificationPolicy: {
    autoRun: false,
    commandTimeoutMs: 120_000,
    maxCommandOutputBytes: 65_536,
    allowedVerifierIds: [],
  },
  privacyPolicy: { dataEligibility: 'private-only', exportAllowed: true, contentIncluded: false },
  createdAt: AT,
  updatedAt: AT,
  ...more,
})

const byId = (rows) => Object.fromEntries(rows.map((row) => [row.id, row]))

export function v1Unit({ quirks = true } = {}) {
  const unparsed = { kind: 'test-report', framework: 'any', minPassed: quirks ? null : 1, maxFailed: quirks ? null : 0 }
  // Neither the keys nor the times are in the order of writing.
  const evidence = facts(quirks).map((fact, index) => ({
    schemaVersion: 1,
    id: `ole-${String(99 - index).padStart(16, '0')}`,
    contractId: PRUNING,
    source: 'verifier',
    observedAt: AT + (index % 3),
    workspaceState: { epoch: index },
    fact,
    strength: 'strong',
    sensitivity: 'internal',
    contractRevision: 1,
    verifierVersion: '0.1.0-beta.8+0123',
  }))
  const result = {
    criterionId: `olcr-0${PRUNING.slice(5)}`,
    status: 'fail',
    evidenceIds: [evidence[0].id],
    staleEvidenceIds: [],
    conflict: false,
    note: 'no start',
  }
  return {
    unit: { name: 'outcome_loop', version: 1 },
    global: null,
    tables: {
      contracts: byId([
        contract(GRAFTING, [unparsed], {
          goal: { kind: 'reference', ref: { sessionId: SESSION, seq: 50 } },
          externalKey: 'T-1',
          createdAt: AT + 9,
          fromAnotherFork: [1],
        }),
        contract(PRUNING, SPECIFICATIONS),
      ]),
      evidence: byId(evidence),
      verification_runs: byId([
        {
          schemaVersion: 1,
          id: 'olr-01',
          contractId: PRUNING,
          contractRevision: 1,
          startedAt: AT + 5,
          results: [result],
          status: 'failed',
          labelStrength: 'unknown',
          reasons: ['make check failed'],
          source: 'passive',
        },
      ]),
      dispositions: { [PRUNING]: { contractId: PRUNING, status: 'accepted', revision: 2, updatedAt: AT + 6 } },
      session_cursors: { [SESSION]: { lastSeq: 60, updatedAt: AT + 10 } },
      exports: byId([
        {
          id: 'olx-01',
          contractId: PRUNING,
          createdAt: AT + 7,
          recordCount: 1,
          contentDigest: 'cd'.repeat(32),
          fieldManifest: ['record_id'],
          sensitivityHits: {
            public: 0,
            internal: 12,
            confidential: 0,
            secret: 0,
            'personal-data': 0,
            'unknown-sensitive': 0,
          },
          redactionChanges: 0,
          license: 'private-only',
          schemaVersion: 'outcome-loop.export.v1',
          outcomeLoopVersion: '0.1.0-beta.8',
        },
      ]),
    },
  }
}

export const V1_ROWS = 18
export const unitText = (unit) => `${JSON.stringify(unit, null, 2)}\n`

export function writeUnit(home, unit = v1Unit()) {
  const file = join(home, 'storages', 'outcome_loop.json')
  mkdirSync(join(home, 'storages'), { recursive: true })
  writeFileSync(file, unitText(unit), { mode: 0o600 })
  return file
}
