import { rmSync } from 'node:fs'
import { expect, test } from 'vitest'
import { LedgerError } from '../../src/domain/errors.ts'
import { allRows, ROUTES, terminal } from '../persistence/homes.mjs'
import { secretsIn } from '../persistence/stored-text.mjs'
import { scratch } from '../support/scratch.mjs'
import { SECRETS, unpack } from './workspaces.mjs'

const asAgent = {
  requirePerson() {
    throw new LedgerError('permission-denied', 'only a person may')
  },
}

test.each(ROUTES)(
  'doctor finds what the release stored on the %s route, and removes it once a person agrees',
  async (route) => {
    const { home, vault } = unpack(route, scratch())
    const { run, json, files } = terminal(undefined, home, vault)
    const problems = async () => (await json('doctor')).problems.map(({ remedy }) => remedy)
    expect(secretsIn(home, SECRETS)).toEqual(Object.keys(SECRETS))
    expect(await problems()).toEqual([expect.stringContaining('--remove-secrets')])

    const rows = await allRows(home)
    expect((await run(['doctor', '--remove-secrets'])).output).toContain('not confirmed')
    expect((await run(['doctor', '--remove-secrets', '--yes'], asAgent)).output).toContain('permission-denied')
    expect(await allRows(home)).toEqual(rows)

    expect((await run(['doctor', '--remove-secrets'], { confirm: async () => true })).output).toMatch(
      /^Redacted \d+ records/,
    )
    rmSync(files.backups, { recursive: true, force: true })
    expect(secretsIn(home, SECRETS)).toEqual([])
    expect(await problems()).toEqual([])
    expect(await json('status')).toMatchObject({ status: 'passed' })
    expect(await json('findings', 'search', 'Rails')).toHaveLength(1)
  },
)
