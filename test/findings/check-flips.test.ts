import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { dispatch } from '../../src/commands/dispatch.ts'
import { outcomeVerbs } from '../../src/commands/outcome/index.ts'
import { tokensOfArgv } from '../../src/commands/tokens.ts'
import { compareRuns } from '../../src/domain/findings/states.ts'
import { revalidateFinding } from '../../src/service/findings/index.ts'
import { commitProject } from '../support/project.mjs'
import { scratch } from '../support/scratch.mjs'
import { at, testLedger } from './ledger.ts'

/** A project whose check passes or fails by a file outside it, so that the result can flip on the same code. */
async function withCheck() {
  const status = join(scratch(), 'status')
  const files = { 'check.sh': `exit $(cat '${status}')\n`, '.dsh/outcome.yml': 'checks:\n  - sh check.sh\n' }
  const made = await testLedger(files)
  async function check(exitCode, { person: { ledger, place } } = made) {
    writeFileSync(status, String(exitCode))
    const call = {
      ledger,
      place,
      surface: 'binary',
      signal: new AbortController().signal,
      requirePerson() {},
      progress() {},
    }
    for (const argv of [
      ['new', 'Check it'],
      ['verify', '--run'],
    ])
      expect((await dispatch(outcomeVerbs, tokensOfArgv(argv), call)).isError).toBe(false)
  }
  await check(0)
  const id = await made.add('The check passes offline', '--command', 'sh check.sh')
  return { ...made, files, check, id, show: () => made.json('show', id) }
}

test('the opposite result on the same code contests a finding, once, and only in its project', async () => {
  const { check, show, ledger, files } = await withCheck()
  await check(0)
  await check(1, at(ledger, commitProject(scratch(), files)))
  expect(await show()).toMatchObject({ epistemicState: 'supported', evidence: [{ sourceKind: 'test_result' }] })
  for (const exitCode of [1, 1, 0]) await check(exitCode)
  expect(await show()).toMatchObject({
    epistemicState: 'contested',
    evidence: [{ relation: 'supports' }, { relation: 'contradicts' }],
  })
})

test('on other code it needs revalidation, until the check agrees again', async () => {
  const { check, show, write, agent, id } = await withCheck()
  write({ 'a.js': '1' })
  await check(1)
  expect(await show()).toMatchObject({ epistemicState: 'supported', applicability: 'needs_revalidation' })
  await expect(revalidateFinding(agent, id, { evidence: [{ kind: 'command', ref: 'sh check.sh' }] })).rejects.toThrow(
    'has since failed',
  )
  await check(0)
  expect(await show()).toMatchObject({ epistemicState: 'supported', applicability: 'applicable' })
})

test.each([
  ['pass', false, 'fail', true, 'opposes'],
  ['pass', true, 'fail', false, undefined],
  ['fail', false, 'pass', true, undefined],
  ['fail', true, 'pass', false, 'opposes'],
  ['pass', false, 'pass', true, undefined],
  ['pass', false, 'unknown', false, undefined],
])(
  'a cited %s (narrowed: %s) and a later %s (narrowed: %s): %s',
  (outcome, narrowed, laterOutcome, laterNarrowed, verdict) => {
    expect(
      compareRuns({ outcome, narrowed, line: 'a' }, { outcome: laterOutcome, narrowed: laterNarrowed, line: 'b' }),
    ).toBe(verdict)
  },
)
