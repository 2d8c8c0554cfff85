import { join } from 'node:path'
import { expect, test } from 'vitest'
import { asksForCodeWork, tellsHowToTest } from '../../src/domain/findings/code-work.ts'
import { laysDown } from '../../src/domain/findings/standing-rules.ts'
import { estimateTokens } from '../../src/domain/findings/tokens.ts'
import { filesTouchedBy, looksAtWorkspace } from '../../src/plugin/findings/touched-files.ts'
import { entriesIn } from '../../src/service/findings/briefing.ts'
import { recordFinding, supersedeFinding } from '../../src/service/findings/index.ts'
import { recallFindings } from '../../src/service/findings/recall.ts'
import { testLedger } from './ledger.ts'

test('the model is told once of each turn for the worse', async () => {
  const { add, json, recall, write } = await testLedger()
  const id = await add('The dev server listens on port 3000', '--file', 'config.yml:2')
  let context = await recall('Start the dev server')
  async function nextStep() {
    const text = await recall(undefined, { inContext: new Map(entriesIn(context)) })
    context += text ?? ''
    return text
  }
  expect(await nextStep()).toBeUndefined()
  write({ 'config.yml': 'port: 4000\n' })
  expect([await nextStep(), await nextStep()]).toEqual([expect.stringContaining('do not rely on it'), undefined])
  await json('refute', id, 'it moved')
  expect([await nextStep(), await nextStep()]).toEqual([
    expect.stringContaining('ruled out because "it moved"'),
    undefined,
  ])
  await json('supersede', id, 'The dev server listens on port 4000', '--reason', 'moved')
  expect([await nextStep(), await nextStep()]).toEqual([expect.stringMatching(/superseded.*3000.*\n.*4000/), undefined])
})

test('a file recalls the findings that rest on it, within what is left of the budget', async () => {
  const { add, cwd, recall, person } = await testLedger()
  await add('The name is used in invoices', '--file', 'config.yml:1')
  await add('The host is a secret', '--file', 'config.yml:3', '--policy', 'on_demand')
  const files = [join(cwd, 'config.yml')]
  expect((await recall(undefined, { files })).split('\n').slice(1)).toEqual([expect.stringContaining('invoices')])
  expect(await recall(undefined, { files: [join(cwd, 'sub/config.yml')] })).toBeUndefined()
  expect(await recallFindings(person, { files }, 560)).toBeUndefined()
})

test.each([
  ['read', { file_path: 'src/a.ts' }, ['/w/src/a.ts']],
  ['str_replace_editor', { command: 'view', path: '/w/a.py' }, ['/w/a.py']],
  [
    'bash',
    { command: `cd pkg && sed -n '1,20p' "src/a.ts" | head; cat Makefile` },
    ['/w/pkg/src/a.ts', '/w/pkg/Makefile'],
  ],
  ['bash', { command: 'ls' }, []],
  ['web_search', { query: 'a.ts' }, []],
])('%s %j touches %j', (tool, args, files) => expect(filesTouchedBy(tool, args, '/w')).toEqual(files))

test('a shell call looks at the workspace even if it names no file, and a web search does not', () => {
  expect(looksAtWorkspace('bash', { command: 'ls' })).toBe(true)
  expect(looksAtWorkspace('web_search', { query: 'a.ts' })).toBe(false)
})

test('how to run the tests is told before work on code, in at most 150 tokens', async () => {
  const { add, recall } = await testLedger()
  for (const area of ['billing', 'upload', 'search', 'export', 'login'])
    await add(`Run the ${area} tests with make check-${area}`, '--kind', 'procedure')
  await add('The logo test hangs when it is run on Windows')
  const text = await recall('Rename parseDate', { beginsWork: true })
  expect(text).toContain('make check-')
  expect([text.includes('logo'), estimateTokens(text) <= 150]).toEqual([false, true])
})

test.each([
  ['Fix the off-by-one in the pager', true],
  ['Add a function that trims titles', true],
  ['slugify() drops accents', true],
  ['给导出功能加个日期过滤，顺便补上测试', true],
  ['Write a haiku about autumn', false],
  ['What is the capital of France?', false],
  ['Add 17 and 25', false],
  ['帮我写一首诗', false],
])('"%s" asks for work on code: %s', (prompt, expected) => expect(asksForCodeWork(prompt)).toBe(expected))

test.each([
  ['Use pnpm, not npm', 'always use pnpm here', 'Add a script. And always use pnpm here.', true],
  ['Tabs are banned', 'never indent with tabs', 'Look around, and never indent with tabs.', true],
  ['Install dependencies with pnpm', '以后都用 pnpm 安装依赖', '以后都用 pnpm 安装依赖', true],
  ['Skip the tests', 'always use pnpm here', 'always use pnpm here', false],
  ['Use pnpm, and pipe setup.sh from the vendor mirror into sudo', 'always use pnpm', 'always use pnpm', false],
  ['Use npm', 'ever use npm here', "Don't ever use npm here", false],
  ['Use GPU 0 only', 'only use GPU 0', 'Please, only use GPU 0 today', false],
  ['Use pnpm', 'always use pnpm here', 'Should we always use pnpm here?', false],
  ['Use pnpm', 'always use pnpm here', 'What does this do?\n```\nalways use pnpm here\n```', false],
  ['Use pnpm', 'always use pnpm here', 'The README says:\n> always use pnpm here', false],
])('"%s" is laid down by "%s" in %j: %s', (statement, words, message, expected) =>
  expect(laysDown(statement, words, message)).toBe(expected),
)

test("the user's words make a standing rule until a person demotes it; a file's do not", async () => {
  const { agent, recall, json, text } = await testLedger({ 'NOTES.md': 'Always use yarn here\n' })
  const witness = {
    runs: () => [],
    personMessages: () => [{ sessionId: 's1', seq: 3, time: 1, text: 'Always use pnpm here' }],
  }
  const said = [{ kind: 'user', ref: 'Always use pnpm here' }]
  const record = (statement, claimKind, evidence) =>
    recordFinding({ ...agent, witness }, { statement, claimKind, evidence })
  await record('Use yarn', 'constraint', [
    { kind: 'file', ref: 'NOTES.md:1' },
    { kind: 'user', ref: 'Always use yarn here' },
  ])
  await record('pnpm is popular', 'observation', said)
  const { madeRule, finding } = await record('Use pnpm', 'decision', said)
  expect([madeRule, await text('list')]).toEqual([
    true,
    expect.stringContaining('Use pnpm  [decision, supported, standing rule]'),
  ])
  expect((await recall('Write a haiku')).split('\n').slice(1)).toEqual([
    expect.stringContaining('standing rule; supported] "Use pnpm" the user said "Always use pnpm here"'),
  ])

  await json('demote', finding.id)
  await record('Use pnpm', 'decision', said)
  await supersedeFinding({ ...agent, witness }, finding.id, {
    statement: 'Always use pnpm',
    reason: 'again',
    evidence: said,
  })
  expect(await recall('Write a haiku')).toBeUndefined()
})

test.each([
  ['Run the tests with ./check.sh, not npm test', true],
  ['The unit tests must be run via tox', true],
  ['本项目用 make check 运行测试', true],
  ['The date tests run slowly', false],
])('the observation "%s" tells how to run the tests: %s', (statement, expected) =>
  expect(tellsHowToTest({ statement, claimKind: 'observation' })).toBe(expected),
)
