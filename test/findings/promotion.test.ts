import { existsSync, readFileSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { proposePromotion } from '../../src/service/findings/index.ts'
import { scratch } from '../support/scratch.mjs'
import { testLedger } from './ledger.ts'

test('a rule goes from proposed through approved to applied, and the rest of the file stays', async () => {
  const before = '\uFEFF# Guide\r\n\r\n## Rules from findings\r\n\r\n- Old rule\r\n\r\n## Other\r\nText'
  const { add, json, cwd } = await testLedger({ 'AGENTS.md': before })
  const read = () => readFileSync(join(cwd, 'AGENTS.md'), 'utf8')
  const id = await add('# Use pnpm <!--\nnot npm', '--kind', 'decision', '--match', 'branch=main')
  expect(await json('apply', id)).toHaveProperty('error')
  const { digest, diff, rule } = await json('promote', id)
  expect(rule).toMatch(/^- \\# Use pnpm <\\!-- not npm \(Only where branch=main\.\) <!-- olf-\w+ -->$/)
  expect(diff).toContain(`+${rule}`)
  expect(await json('list', '--proposed')).toMatchObject([{ id }])
  expect(await json('apply', id)).toHaveProperty('error')
  expect(await json('approve', id)).toMatchObject({ state: 'proposed' })
  expect(await json('approve', id, 'wrong')).toHaveProperty('error')
  expect(await json('approve', id, digest)).toMatchObject({ state: 'approved' })
  expect(read()).toBe(before)
  expect(await json('apply', id)).toMatchObject({ state: 'applied', diff: '' })
  expect(read()).toBe(`${before.replace('- Old rule\r\n', `- Old rule\r\n${rule}\r\n`)}\r\n`)
  expect((await json('show', id)).history.map(({ eventType }) => eventType).slice(1)).toEqual([
    'promotion_proposed',
    'promotion_approved',
    'promotion_applied',
  ])
})

test('what changed or was refuted after approval is not applied', async () => {
  const { add, json, cwd } = await testLedger()
  for (const change of [(id) => json('scope', id, '--match', 'os=linux'), (id) => json('refute', id, 'wrong')]) {
    const id = await add('Use pnpm')
    await json('approve', id, (await json('promote', id)).digest)
    await change(id)
    expect(await json('apply', id)).toHaveProperty('error')
  }
  expect(existsSync(join(cwd, 'AGENTS.md'))).toBe(false)
})

test('an agent cannot bring back a rejected rule', async () => {
  const { add, json, agent } = await testLedger()
  const id = await add('Use pnpm')
  const { digest } = await proposePromotion(agent, id)
  expect(await json('reject', id, 'too obvious')).toMatchObject({ state: 'rejected' })
  expect(await json('approve', id, digest)).toHaveProperty('error')
  await expect(proposePromotion(agent, id)).rejects.toThrow('only a person')
  expect(await json('promote', id)).toMatchObject({ state: 'proposed' })
})

test('documents stay inside the project, and a link is stored once', async () => {
  const { add, json, cwd } = await testLedger()
  const id = await add('Use pnpm')
  symlinkSync(join(scratch(), 'elsewhere.md'), join(cwd, 'AGENTS.md'))
  expect(await json('promote', id)).toMatchObject({ error: { code: 'policy-denied' } })
  expect(await json('link', id, 'absent.md')).toHaveProperty('error')
  for (const path of ['config.yml', './config.yml']) await json('link', id, path, '--type', 'attribution')
  expect((await json('show', id)).links).toMatchObject([{ docPath: 'config.yml', linkType: 'attribution' }])
})

test('a written rule follows its document, and each change of the finding offers the diff', async () => {
  const { add, json, text, write, cwd } = await testLedger({ 'AGENTS.md': '# Guide\n' })
  const read = () => readFileSync(join(cwd, 'AGENTS.md'), 'utf8')
  const stateOf = async (id) => (await json('show', id)).links[0].promotionState
  const update = async (id) => json('apply', id, (await json('diff', id)).digest)
  const old = await add('Use port 3000')
  await json('approve', old, (await json('promote', old)).digest)
  await json('apply', old)
  write({ 'AGENTS.md': `${read().replace('Use port', 'Please use\n  port')}- By hand\n` })
  expect(await json('diff', old)).toMatchObject({ state: 'applied', diff: '' })

  expect(await text('supersede', old, 'Use port 4000', '--reason', 'moved')).toMatch(
    /\n- {2}port 3000.*\n\+- Use port 4000[^]*apply olf-/,
  )
  expect(await json('apply', old)).toHaveProperty('error')
  await update(old)
  const [{ id }] = await json('list')
  expect([await stateOf(old), await stateOf(id)]).toEqual(['removed', 'applied'])
  const written = read()
  expect(written).toMatch(/^# Guide\n\n## Rules from findings\n\n- Use port 4000 <!--.*-->\n- By hand\n$/)

  write({ 'AGENTS.md': '# Guide\n' })
  expect([await stateOf(id), await text('show', id)]).toEqual(['removed', expect.stringContaining('+- Use port 4000')])
  write({ 'AGENTS.md': written })
  expect(await text('refute', id, 'it is random')).toContain('\n-- Use port 4000')
  await json('approve', id, (await json('diff', id)).digest)
  expect(await json('apply', id)).toMatchObject({ state: 'removed', diff: '' })
  expect(read()).toBe('# Guide\n\n## Rules from findings\n\n- By hand\n')
})
