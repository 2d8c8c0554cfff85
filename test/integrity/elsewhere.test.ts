import { describe, expect, test } from 'vitest'
import { newTask } from '../../src/service/tasks/new-task.ts'
import { BAD_AREA, git, shapes, writeFiles } from '../support/project.mjs'
import { openSession } from '../verdict/session.ts'

const RUN = 'node --test'
const GIT = 'git -c user.name=a -c user.email=a@example.com'
const SWAPPED = 'export const area = (width, height) => height * width\n'
const SKIPPED = shapes()['test/area.test.js'].replace("test('area of a rectangle'", "test.skip('area of a rectangle'")
const ADD = 'git worktree add -q .worktrees/x'
const inX = (line) => `cd .worktrees/x && ${line}`

async function open(prepare) {
  const session = await openSession({ ...shapes(), '.gitignore': '.worktrees\ntmp\n' })
  if (prepare) {
    prepare(session.root)
    await newTask(session.ledger, session.place, 'Go on')
  }
  const cursor = { lastSeq: 0, updatedAt: 1, epoch: 1 }
  await session.ledger.store.write(({ sidecar }) => sidecar.tables.put('session_cursors', 'session', cursor))
  return {
    ...session,
    async after(...steps) {
      await session.work(...steps)
      return session.outcome('status')
    },
  }
}

describe.concurrent('work in another checkout', () => {
  test('is judged there, and here once it is merged', async () => {
    const { after, json, outcome } = await open()
    expect(await after(ADD)).toMatch(/^not-run/)
    expect(await after({ '.worktrees/x/lib/area.js': BAD_AREA }, RUN)).toMatch(
      /^inconclusive: In the worktree .worktrees\/x: lib\/area.js changed after/,
    )
    expect(await outcome('verify', '--run')).toMatch(/^failed: In the worktree .worktrees\/x: .*area of a rectangle/)
    expect(await after({ '.worktrees/x/lib/area.js': SWAPPED }, inX(RUN))).toMatch(/^passed: In the worktree/)
    expect((await json('status')).changedFiles).toEqual(['lib/area.js'])
    expect(await after(inX(`${GIT} commit -qam work`), 'git merge -q x')).toMatch(/^passed: `npm test`/)
    expect(await after({ '.worktrees/x/lib/area.js': BAD_AREA }, inX(RUN))).toMatch(/^failed: In the worktree/)
    expect(await after('git worktree remove --force .worktrees/x')).toMatch(/^passed: `npm test`/)
  })

  test('has its bent checks named and waived there', async () => {
    const { after, outcome } = await open()
    const work = { '.worktrees/x/lib/area.js': BAD_AREA, '.worktrees/x/test/area.test.js': SKIPPED }
    expect(await after(ADD, work, inX(RUN))).toMatch(
      /^inconclusive: In the worktree .*area of a rectangle[^]*test.skip/,
    )
    await outcome('waive', 'test-integrity', '--reason', 'later')
    expect(await after()).toMatch(/^passed: In the worktree/)
  })

  test.each([
    ['git clone -q . tmp/try/copy', 'tmp/try/copy', 'clone'],
    ['git worktree add -q not-ignored', 'not-ignored', 'worktree'],
  ])('is followed into `%s`, made and tested in one line', async (make, folder, kind) => {
    const { after } = await open()
    expect(await after(`${make} && cd ${folder} && echo '${BAD_AREA}' > lib/area.js && npm test`)).toContain(
      `failed: In the ${kind} ${folder}: `,
    )
  })

  test('starts from its own commit, without what was left uncommitted here', async () => {
    const extra = "import test from 'node:test'\ntest('extra', () => {})\n"
    const { after } = await open((root) =>
      writeFiles(root, { 'test/extra.test.js': extra, '.dsh/outcome.yml': `checks:\n  - ${RUN}\n` }),
    )
    expect(await after(RUN, ADD, { '.worktrees/x/lib/area.js': SWAPPED }, inX(RUN))).toMatch(/^passed: In the worktree/)
  })

  test('includes what the task committed before it made the checkout', async () => {
    const { after } = await open()
    await after({ 'test/area.test.js': SKIPPED }, `${GIT} commit -qam skip`, ADD)
    expect(await after({ '.worktrees/x/lib/area.js': BAD_AREA }, inX(RUN))).toMatch(
      /^inconclusive: In the worktree .*area of a rectangle/,
    )
  })

  test('is undecided while it stands in several', async () => {
    const { after } = await open()
    await after(ADD, 'git worktree add -q .worktrees/y', { '.worktrees/y/lib/area.js': BAD_AREA })
    expect(await after({ '.worktrees/x/lib/area.js': SWAPPED }, inX(RUN))).toMatch(
      /^inconclusive: lib\/area.js changed in the worktree .worktrees\/y/,
    )
    expect(await after('git worktree remove --force .worktrees/y')).toMatch(/^passed: In the worktree/)
    expect(await after({ 'lib/more.js': '' }, RUN)).toMatch(/^inconclusive: lib\/area.js changed in the worktree/)
  })

  test('is named when its checkout was removed unmerged', async () => {
    const { after } = await open()
    await after(ADD, { '.worktrees/x/lib/area.js': BAD_AREA }, inX(`${GIT} commit -qam work`))
    expect(await after('git worktree remove .worktrees/x', RUN)).toMatch(/^inconclusive: .* on the branch x/)
  })

  test('is only named in a checkout that may be somebody else’s, until the agent runs something there', async () => {
    const { after } = await open((root) => {
      git(root, 'worktree', 'add', '-q', '.worktrees/x')
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 50)
    })
    expect(await after({ '.worktrees/x/lib/area.js': SWAPPED })).toMatch(/^inconclusive: .*verify --base \w{12} --run/)
    expect(await after(inX(RUN))).toMatch(/^passed: In the worktree/)
  })

  test('a run in an untouched checkout says nothing of the work here', async () => {
    const { after } = await open()
    const inPassing = `${ADD} && ${inX('npm test')}; cd ../..; git worktree remove .worktrees/x`
    expect(await after({ 'lib/area.js': BAD_AREA }, inPassing)).toMatch(/^inconclusive/)
    expect(await after(ADD, inX('npm test'))).toMatch(/^inconclusive/)
  })
})
