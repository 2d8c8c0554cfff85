// Release 0.1.0 wrote the fixtures and gave the answers; record.mjs says how.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { Ajv2020 } from 'ajv/dist/2020.js'
import { describe, expect, test } from 'vitest'
import * as checks from '../../src/checks/index.ts'
import { findingVerbs } from '../../src/commands/findings/index.ts'
import { outcomeVerbs } from '../../src/commands/outcome/index.ts'
import { ROUTES, terminal } from '../persistence/homes.mjs'
import { writeFiles } from '../support/project.mjs'
import { scratch } from '../support/scratch.mjs'
import { missingFrom, releasedAnswers, shapeOf, withoutWording } from './answers.mjs'
import { assessments, readingVerbs, writingVerbs } from './questions.mjs'
import { unpack } from './workspaces.mjs'

const surface = releasedAnswers('', 'surface')

async function answersTo(questions, { run }) {
  const answers = []
  await questions(async (...argv) => {
    const { exitCode, output } = await run([...argv, '--json'])
    answers.push({ exitCode, answer: JSON.parse(output) })
    return answers.at(-1).answer
  })
  return answers
}

const differences = (now, released, compared) =>
  released.flatMap(({ question, ...then }, index) => missingFrom(compared(now[index]), compared(then), question))

test('every verb keeps its flags', () => {
  for (const { name: group, verbs } of [outcomeVerbs, findingVerbs])
    expect(Object.fromEntries(verbs.map(({ name, options = {} }) => [name, options]))).toMatchObject(surface[group])
})

test('`checks` answers as it did', async () => {
  expect(await assessments(checks)).toMatchObject(surface.assessments)
})

describe.each(ROUTES)('a released ledger on the %s route', (route) => {
  function open() {
    const folder = scratch()
    const { home, shapes, vault } = unpack(route, folder)
    return { folder, shapes: terminal(undefined, home, shapes), vault: terminal(undefined, home, vault) }
  }

  test('opens whole, and reads as it did', async () => {
    const { folder, shapes } = open()
    expect(await shapes.json('doctor')).toMatchObject({ route, integrity: 'ok', tasks: 4, findings: 4 })
    const now = await answersTo(readingVerbs, shapes)
    expect(differences(now, releasedAnswers(route, 'reading', folder), withoutWording)).toEqual([])
  })

  test('takes every change that it took, and exports what the released schema allows', async () => {
    const { folder, shapes } = open()
    const now = await answersTo(writingVerbs, shapes)
    expect(differences(now, releasedAnswers(route, 'writing'), shapeOf)).toEqual([])
    const { healthy: _, ...diagnosis } = releasedAnswers(route, 'doctor')
    expect(Object.keys(await shapes.json('doctor'))).toEqual(expect.arrayContaining(Object.keys(diagnosis)))
    const isValid = new Ajv2020({ strict: false }).compile(surface.exportSchema)
    expect(isValid(JSON.parse(readFileSync(join(folder, 'again.jsonl'), 'utf8'))) || isValid.errors).toBe(true)
  })

  test.each(['shapes', 'vault'])('the waiver in %s holds, and covers no further change', async (name) => {
    const { json, cwd } = open()[name]
    const integrity = async () => (await json('status')).criteria.find(({ kind }) => kind === 'custom').status
    expect(await json('verify')).toMatchObject({ status: 'passed' })
    expect(await integrity()).toBe('pass')
    writeFiles(cwd, { 'test/area.test.js': '' })
    expect(await integrity()).toBe('unknown')
  })
})
