import { expect, test } from 'vitest'
import { groupRewordings } from '../../src/domain/findings/rewordings.ts'
import { shortId } from '../../src/domain/ids.ts'
import { testLedger } from './ledger.ts'

const groupsOf = (statements) =>
  groupRewordings(
    statements.map((statement) => ({ statement })),
    () => '',
  ).map((group) => group.map(({ statement }) => statement))

const MIGRATIONS = [
  'Run database migrations before starting the dev server',
  'Before starting the dev server, run the database migrations',
  'Database migrations must be run before the dev server starts',
  'Always run the DB migrations before you start the dev server',
  'The dev server needs database migrations run first',
  'You have to apply database migrations prior to launching the dev server',
  'Remember to migrate the database before starting the dev server',
  "Don't start the dev server before running the database migrations",
  'The dev server fails unless the database migrations have been run',
]

test.each([
  [MIGRATIONS],
  [
    [
      'The integration tests need Redis running',
      'Redis must be running before the integration tests',
      'Start Redis before running the integration tests',
      'Integration tests fail without a local Redis',
      'You need a Redis server up for the integration tests',
      'Integration tests require Redis to be available',
      'Make sure Redis is started first, or the integration tests fail',
    ],
  ],
  [
    [
      'Use pnpm, not npm, to install dependencies',
      'Install dependencies with pnpm instead of npm',
      'Dependencies are installed with pnpm rather than npm',
      'Never install dependencies with npm; use pnpm',
      'Always install dependencies using pnpm',
      'Do not use npm to install dependencies, use pnpm',
    ],
  ],
  [['运行集成测试前需要先启动 Redis', '集成测试需要 Redis', '必须先启动 Redis 才能运行集成测试']],
])('these are one lesson: %s', (statements) => expect(groupsOf(statements)).toEqual([statements]))

test.each([
  ['The dev server listens on port 3000', 'The dev server listens on port 4000'],
  ['The dev server of the shop listens on port 3000', 'Port 4000 is where the shop has its dev server listening'],
  ['The admin dev server listens on port 3000', 'The admin staging server listens on port 3000'],
  ['Use pnpm, not npm, to install dependencies', 'Use npm, not pnpm, to install dependencies'],
  ['The session cache client is thread-safe', 'The session cache client is not thread-safe'],
  ['The upload integration tests pass on Windows', 'On Windows the upload integration tests fail'],
  [
    'Run database migrations before starting the dev server',
    'Run the database migrations after starting the dev server',
  ],
  ['Lint the frontend before bundling assets', 'You should bundle assets before you lint the frontend'],
  ['The scheduler calls the billing worker', 'The worker calls the billing scheduler'],
  ['Redis must be running for integration tests on CI', 'The integration tests on CI need Postgres running'],
  ['Feature flags are read from config/a.yml at boot', 'At boot, feature flags come from config/b.yml'],
  ['Large video uploads resume on Windows', 'Large video uploads are broken on Windows'],
  ['The integration tests fail without Redis', 'The integration tests run without Redis'],
  ['Clear the production session cache', 'Never clear the production session cache by hand'],
  ['Kafka lag comes from GC', 'Kafka lag is rising'],
  ['The dev server is started with make dev', 'The dev server needs Redis'],
  ['开发服务器使用 3000 端口', '开发服务器使用 4000 端口'],
  ['生产环境的缓存可以清理', '生产环境的缓存不能清理'],
])('these are two claims: %s / %s', (one, other) => expect(groupsOf([one, other])).toHaveLength(2))

test('a statement that resembles two rival claims does not join them', () => {
  const groups = groupsOf([
    'The shop dev server listens on port 3000',
    'The shop dev server listens on a port',
    'The shop dev server listens on port 4000',
  ])
  expect(groups.filter((group) => /\d/.test(group.join()))).toHaveLength(2)
})

test('recall gives a lesson once, and tidy merges its wordings with their evidence', async () => {
  const { add, recall, json, statements, asAgent } = await testLedger()
  const ids = []
  for (const statement of MIGRATIONS) ids.push(await add(statement))
  await json('cite', ids[4], '--file', 'config.yml:1')
  await json('cite', ids[6], '--file', 'config.yml:3')
  await json('tag', ids[7], 'setup')
  const others = ['The dev server listens on port 3000', 'The dev server listens on port 4000']
  for (const statement of others) await add(statement)

  const lines = (await recall('Start the dev server')).split('\n').slice(1)
  expect(lines.map((line) => /"(.*?)"/.exec(line)[1].replace(/.*migrat.*/, 'lesson')).sort()).toEqual([
    ...others,
    'lesson',
  ])
  expect(lines.find((line) => line.includes('migrat'))).toContain('supported')
  expect(
    await recall('Start the dev server', { inContext: new Map([[shortId(ids[0]), 'observation']]) }),
  ).not.toContain('migrat')

  expect(await json('tidy')).toMatchObject({ merged: 0, groups: [{ keep: { id: ids[4] } }] })
  expect((await asAgent('tidy', '--yes')).output).toMatch(/^permission-denied/)
  expect(await json('tidy', '--yes')).toMatchObject({ merged: 8 })
  expect((await statements('list')).sort()).toEqual([...others, MIGRATIONS[4]].sort())
  expect(await json('show', ids[4])).toMatchObject({ tags: ['setup'], evidence: [{ locator: '1' }, { locator: '3' }] })
  expect(await json('tidy')).toEqual({ groups: [], merged: 0 })
})

test('findings under other conditions, or in dispute, are not merged', async () => {
  const { add, json } = await testLedger()
  const [a, b] = [await add(MIGRATIONS[0]), await add(MIGRATIONS[1])]
  await json('relate', a, 'contradicts', b)
  await add(MIGRATIONS[2], '--match', 'os=windows')
  await json('refute', await add(MIGRATIONS[3]), 'wrong')
  expect((await json('tidy')).groups).toEqual([])
})
