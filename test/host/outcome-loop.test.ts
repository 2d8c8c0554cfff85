import { join } from 'node:path'
import { expect, test } from 'vitest'
import { writeFiles } from '../support/project.mjs'
import { sharedWeb } from '../support/shared-web.mjs'
import { npmTest } from '../support/steps.mjs'

// Another plugin, which passes `/loop [METHOD, ...ARGUMENTS]` on to the service and brings three verifiers.
const OTHER_PLUGIN = `
export const inject = ['outcomeLoop', 'commands']
export function apply(ctx) {
  const says = (verdict) => ({ fact: { kind: 'verifier', providerId: 'other', verdict, detail: 'as asked' }, strength: 'medium', sensitivity: 'internal' })
  ctx.outcomeLoop.registerVerifier({ id: 'echo', observesOnly: true, run: ({ params }) => says(params.verdict) })
  ctx.outcomeLoop.registerVerifier({ id: 'broken', observesOnly: true, run() { throw new Error('out of order') } })
  ctx.outcomeLoop.registerVerifier({ id: 'active', executesCommands: true, run: () => says('pass') })
  ctx.commands.register({ name: 'loop', description: 'test', input: { hint: 'call' }, async handler({ rawInput }) {
    const [method, ...args] = JSON.parse(rawInput)
    return { kind: 'success', text: JSON.stringify(await ctx.outcomeLoop[method](...args)) }
  } })
}`

const host = sharedWeb({
  prepare: ({ path }) =>
    writeFiles(path, {
      'other.mjs': OTHER_PLUGIN,
      'profiles/web/cordis.patch.yml': JSON.stringify([{ insert: [{ id: 'other', name: join(path, 'other.mjs') }] }]),
    }),
})

async function open() {
  const session = await host.open()
  return {
    session,
    loop: async (...call) => JSON.parse(await host.web.command(session.id, `/loop ${JSON.stringify(call)}`)),
  }
}
const refusal = (code) => ({ ok: false, error: { code } })

test('another plugin states a contract, and the session proves it', async () => {
  const { session, loop } = await open()
  const criteria = [
    {
      description: 'green',
      kind: 'command-exit',
      specification: { kind: 'command-exit', command: 'npm test', expectExitCode: 0 },
    },
  ]
  const request = { sessionId: session.id, goalText: 'Keep it green', externalKey: 'ticket-7', criteria }
  const {
    value: { id: contractId },
  } = await loop('createContract', request)
  expect(await loop('createOrGetContract', request)).toMatchObject({ ok: true, value: { id: contractId } })
  expect(await loop('getOutcome', contractId)).toMatchObject({
    value: { executionStatus: 'active', labelStrength: 'unknown' },
  })

  await session.work(npmTest)
  expect(await loop('getOutcome', contractId)).toMatchObject({
    value: { executionStatus: 'ended', latestRun: { status: 'passed' }, disposition: { status: 'none' } },
  })

  const { value: stored } = await loop('getContract', contractId)
  const changes = { criteria: [...stored.criteria, { specification: { kind: 'file-exists', path: 'lib/area.js' } }] }
  expect(await loop('reviseContract', { contractId, expectedRevision: 1 }, changes)).toMatchObject({
    value: { revision: 2 },
  })
  expect(await loop('reviseContract', { contractId, expectedRevision: 1 }, changes)).toMatchObject(
    refusal('contract-revision-conflict'),
  )
  expect(await loop('verify', { contractId })).toMatchObject({ value: { status: 'passed', results: { length: 3 } } })

  expect(
    await loop('setDisposition', { contractId, status: 'accepted', expectedDispositionRevision: 0 }),
  ).toMatchObject({ value: { revision: 1 } })
  expect(
    await loop('setDisposition', { contractId, status: 'rejected', expectedDispositionRevision: 0 }),
  ).toMatchObject(refusal('contract-revision-conflict'))
  expect(await loop('listContracts', { sessionId: session.id })).toMatchObject({ value: [{ id: contractId }] })
})

test('bad requests are answered, and store nothing', async () => {
  const { session, loop } = await open()
  expect(await loop('getContract', 'olc-nope')).toMatchObject(refusal('contract-not-found'))
  expect(await loop('createContract', { sessionId: session.id })).toMatchObject(refusal('invalid-input'))
  expect(
    await loop('createContract', {
      sessionId: session.id,
      goalText: 'x',
      criteria: [{ specification: { kind: 'file-exists', path: '../x' } }],
    }),
  ).toMatchObject(refusal('invalid-input'))
  expect(await loop('listContracts', { sessionId: session.id })).toEqual({ ok: true, value: [] })
})

test('recorded evidence decides a custom criterion, until the code changes', async () => {
  const { session, loop } = await open()
  const {
    value: { id: contractId, criteria },
  } = await loop('createContract', {
    sessionId: session.id,
    goalText: 'Review',
    criteria: [{ specification: { kind: 'custom', providerId: 'review' } }],
  })
  const fact = { kind: 'verifier', providerId: 'review', verdict: 'pass', detail: 'fine' }
  await loop('recordEvidence', {
    contractId,
    criterionId: criteria[0].id,
    fact,
    source: 'verifier',
    strength: 'medium',
    sensitivity: 'internal',
  })
  expect(await session.json('status')).toMatchObject({ status: 'passed', labelStrength: 'medium' })
  writeFiles(session.root, { 'new.js': '' })
  expect(await session.json('status')).toMatchObject({ status: 'inconclusive' })
})

test.each([
  ['echo --params \'{"verdict":"pass"}\'', 'passed', 'passed'],
  ['echo --params \'{"verdict":"fail"}\'', 'failed', 'failed'],
  ['broken', 'inconclusive', 'inconclusive'],
  ['active', 'inconclusive', 'passed'],
  ['absent', 'inconclusive', 'inconclusive'],
])('the verifier %s gives %s, and %s with consent', async (verifier, without, withConsent) => {
  const session = await host.open({ 'a.txt': '' })
  await session.say(`check --verifier ${verifier}`)
  expect([(await session.json('verify')).status, (await session.json('verify --run')).status]).toEqual([
    without,
    withConsent,
  ])
})
