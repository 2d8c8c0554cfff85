import * as fc from 'fast-check'
import { expect, test, vi } from 'vitest'
import { preferProven, provenEarlier } from '../../src/service/proven-commands.ts'
import { newTask } from '../../src/service/tasks/new-task.ts'
import { shapes } from '../support/project.mjs'
import { openSession } from '../verdict/session.ts'
import { scratch } from './scratch.ts'

const ran = (launcher, more = {}) => ({
  testRun: { launcher, language: 'python', folder: '', trustworthy: true, passed: 3, ...more },
})
const ranNoTest = (commandLabel) => ({ checkRun: { commandLabel, outcome: 'unknown' } })

test.each([
  ['its interpreter', 'pytest', [ran('env/bin/python -m pytest -q --no-cov')], 'env/bin/python -m pytest'],
  ['its variables', 'python3 -m pytest', [ran('PYTHONPATH=src pytest -v')], 'PYTHONPATH=src pytest'],
  ['its PATH', 'go test ./...', [ran('PATH=env/bin:"$PATH" go test')], 'PATH=env/bin:"$PATH" go test ./...'],
  ['the Python that found it', 'pytest', [ran('python -m pytest -q')], 'python -m pytest'],
  ['none of its options', 'python tests/run.py', [ran('./tests/run.py -v 2')], './tests/run.py'],
  ['the latest way', 'pytest', [ran('env/bin/python -m pytest'), ran('pytest')], 'pytest'],
  ['no other runner while its own may work', 'pytest', [ran('python -m unittest')], 'pytest'],
  ['another where its own does not', 'pytest', [ranNoTest('pytest'), ran('python -m unittest')], 'python -m unittest'],
  ['the only known command', undefined, [ran('python -m unittest')], 'python -m unittest'],
  ['no environment that has gone', 'pytest', [ran('gone/bin/python -m pytest')], 'pytest'],
  ['nothing that ran no test', undefined, [ran('pytest', { passed: 0 })], undefined],
  ['nothing whose output is in doubt', undefined, [ran('pytest', { trustworthy: false })], undefined],
  ['nothing that held a secret', undefined, [ran('TOKEN=[redacted] pytest')], undefined],
])('a check takes from earlier runs %s', (_, detected, evidence, expected) => {
  const { root } = scratch({ 'env/bin/python': '', 'tests/run.py': '' })
  const checks = detected ? [{ command: detected, covers: { languages: ['python'], folder: '' } }] : []
  expect(preferProven(checks, evidence, root)[0]?.command).toBe(expected)
})

test('earlier tasks are read only as far as needed, with the result of reading them all', async () => {
  const { root } = scratch({ 'env/bin/python': '' })
  const rows = [ran('pytest'), ran('env/bin/python -m pytest'), ran('python -m unittest'), ranNoTest('pytest')]
  const tasks = fc.array(fc.array(fc.constantFrom(...rows), { maxLength: 1 }), { maxLength: 8 })
  await fc.assert(
    fc.asyncProperty(tasks, fc.subarray(['pytest', 'tox']), async (history, commands) => {
      const checks = commands.map((command) => ({ command, covers: { languages: ['python'], folder: '' } }))
      const earlier = vi.fn(async (count) => history.slice(-count).flat())
      expect(await provenEarlier(checks, earlier, root)).toEqual(preferProven(checks, history.flat(), root))
      if (commands.join() === 'pytest' && history.at(-1)?.[0] === rows[0]) expect(earlier.mock.calls).toEqual([[1]])
    }),
    { seed: 1, numRuns: 300 },
  )
})

test('a project without a check gets the command that ran its tests in the task before', async () => {
  const session = await openSession({ ...shapes(), 'package.json': '{"type": "module"}' })
  await session.work('node --test test/area.test.js')
  await newTask(session.ledger, session.place, 'Go on')
  expect((await session.json('show')).criteria[0].description).toBe('node --test')
})
