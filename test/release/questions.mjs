// What programs ask of the product. The release's answers are in the fixtures, and today's must hold all of them.

const idsOf = (tasks, items) => ({
  live: tasks[0].contractId,
  accepted: tasks.find(({ disposition }) => disposition === 'accepted').contractId,
  port: items.find(({ statement }) => statement.includes('port')).id,
  rule: items.find(({ statement }) => statement.includes('pnpm')).id,
})

/** These change nothing, so their answers are compared whole. `ask` gives a verb's JSON. */
export async function readingVerbs(ask) {
  const tasks = await ask('list')
  const findings = await ask('findings', 'list', '--all')
  const { accepted } = idsOf(tasks, findings)
  await ask('status')
  for (const { contractId } of tasks) await ask('show', contractId)
  for (const { id } of findings) await ask('findings', 'show', id)
  await ask('check', 'list')
  await ask('exports', accepted)
  await ask('export-contract', accepted)
  await ask('validate', '../export.jsonl')
  await ask('findings', 'search', 'server', '--kind', 'observation')
  await ask('status', 'olc-00000000')
}

/** These make new ids and times, so their answers are compared by shape. */
export async function writingVerbs(ask) {
  const { live, accepted, port, rule } = idsOf(await ask('list', '--limit', '9'), await ask('findings', 'list'))
  await ask('verify')
  const { digest } = await ask('export', accepted, '--show', '1')
  await ask('export', accepted, '--out', '../again.jsonl', '--approve', digest)
  await ask('report')
  await ask('check', '--exists', 'lib/area.js', '--description', 'It is there', '--warning')
  await ask('revise')
  await ask('reject', live)
  await ask('new', 'Another goal')
  await ask('verify', '--run')
  await ask('abandon')
  await ask('import', '../contract.json')
  await ask('accept')
  await ask('delete', accepted, '--yes')

  const finding = await ask('findings', 'add', 'Areas are in metres', '--kind', 'constraint', '--tag', 'units')
  const reason = ['--reason', 'checked']
  await ask('findings', 'cite', finding.id, '--file', 'lib/area.js:1')
  await ask('findings', 'relate', finding.id, 'related_to', rule)
  await ask('findings', 'scope', finding.id, '--match', 'branch=main')
  await ask('findings', 'promote', finding.id)
  await ask('findings', 'diff', finding.id)
  await ask('findings', 'reject', finding.id)
  await ask('findings', 'revalidate', port, ...reason)
  await ask('findings', 'supersede', port, 'The port is set in config.yml', ...reason)
  await ask('findings', 'withdraw', finding.id, ...reason)
  await ask('findings', 'purge', finding.id, '--yes')
  await ask('findings', 'export', '../findings-again.jsonl')
  await ask('findings', 'import', '../findings.jsonl')

  await ask('backup', '../copy')
  await ask('migrate', '--to', 'sqlite')
  await ask('restore', '../copy', '--yes')
}

/** Passes `/ask [SERVICE, METHOD, ...ARGUMENTS]` on. Without a method it lists them. */
export const ASKING_PLUGIN = `
export const inject = ['outcomeLoop', 'findingLedger', 'commands']
export function apply(ctx) {
  ctx.commands.register({ name: 'ask', description: 'test', input: { hint: 'call' }, async handler({ rawInput }) {
    const [service, method, ...args] = JSON.parse(rawInput)
    const methods = Object.fromEntries(Object.keys(ctx[service]).map((name) => [name, true]))
    return { kind: 'success', text: JSON.stringify(method ? await ctx[service][method](...args) : methods) }
  } })
}`

export async function services(ask, cwd) {
  const loop = async (...call) => (await ask('outcomeLoop', ...call)).value
  await loop()
  const old = (await loop('listContracts', {})).find(({ scope, waivers }) => scope.workspaceRoot === cwd && waivers)
  for (const method of ['getContract', 'getOutcome', 'listExports']) await loop(method, old.id)
  await loop('verify', { contractId: old.id })

  const criteria = [{ specification: { kind: 'file-exists', path: 'lib/area.js' } }]
  const request = { sessionId: 'other', goalText: 'Keep it', externalKey: 'ticket-7', workspaceRoot: cwd, criteria }
  const { id: contractId } = await loop('createContract', request)
  await loop('createOrGetContract', request)
  await loop('reviseContract', { contractId, expectedRevision: 1 }, { constraints: [{ id: 'a', description: 'b' }] })
  await loop('reviseContract', { contractId, expectedRevision: 1 }, { criteria })
  await loop('addCriterion', contractId, { specification: { kind: 'file-absent', path: 'junk' } })
  const fact = { kind: 'verifier', providerId: 'other', verdict: 'pass', detail: 'fine' }
  await loop('recordEvidence', { contractId, fact, source: 'verifier', strength: 'medium', sensitivity: 'internal' })
  await loop('recordDecisionEvidence', { contractId, source: 'other', decisionId: 'd', strategy: 'reuse' })
  await loop('verify', { contractId })
  await loop('setDisposition', { contractId, status: 'accepted', expectedDispositionRevision: 0 })
  const { previewDigest } = await loop('previewExport', { contractId })
  await loop('exportJsonl', { contractId, previewDigest })
  await loop('deleteOutcome', { contractId, confirmed: true })
  await loop('getContract', contractId)

  const ledger = async (method, ...rest) => (await ask('findingLedger', method, { cwd, actor: 'user' }, ...rest)).value
  await ask('findingLedger')
  await ledger('list', {})
  const { items } = await ledger('search', 'port', {})
  await ledger('get', items[0].id)
  const evidence = [{ kind: 'file', ref: 'lib/area.js:1' }]
  const { finding } = await ledger('record', { statement: 'Areas are in metres', claimKind: 'constraint', evidence })
  await ledger('edit', finding.id, { tags: ['units'] })
  await ledger('relate', finding.id, { relation: 'related_to', to: items[0].id })
  await ledger('proposeRule', finding.id, {})
  const { digest } = await ledger('previewRule', finding.id)
  await ledger('approveRule', finding.id, { digest })
  await ledger('applyRule', finding.id)
  await ledger('archive', finding.id, { reason: 'done' })
  await ledger('import', await ledger('export'))
  await ledger('purge', finding.id)
}

export const assessments = async ({ assessJunit, assessRun }) => [
  await assessRun({ command: 'pytest -q | tail -1', stdout: '1 failed, 3 passed in 0.02s\n', stderr: '', exitCode: 0 }),
  await assessRun({ command: 'pytest -q', stdout: '3 passed, 1 skipped in 0.02s\n', stderr: '', exitCode: 0 }),
  await assessRun({ command: 'tsc', stdout: 'a.ts(1,1): error TS2304: No.\n', stderr: '', exitCode: 2 }),
  await assessRun({ command: 'pytest', stdout: '', stderr: 'bash: pytest: command not found\n', exitCode: 127 }),
  await assessJunit('<testsuite><testcase name="a"/><testcase name="b"><failure/></testcase></testsuite>'),
  await assessJunit('no XML'),
]
