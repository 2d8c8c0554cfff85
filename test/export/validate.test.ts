import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { Ajv2020 } from 'ajv/dist/2020.js'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { exportJsonSchema } from '../../src/export/schema.ts'
import { previewExport } from '../../src/service/history/export.ts'
import { testLedger } from './ledger.ts'
import { mutationsOf } from './mutations.ts'

async function setUp() {
  const t = await testLedger([{ description: '测试通过' }])
  const [line] = (await previewExport(t.ledger, t.place, {})).lines
  const validate = (content) => {
    writeFileSync(join(t.cwd, 'a.jsonl'), content)
    return t.json('validate', 'a.jsonl')
  }
  return { ...t, line, validate }
}

test('names the line and field of each fault, and quotes no value', async () => {
  const { line, validate } = await setUp()
  const { error } = await validate(
    [
      line,
      line.replace('"status":"passed"', '"status":"hunter2"').replace('"calls":1', '"calls":-1'),
      '',
      line.replace('"required":true,', '"extra":1,'),
      'hunter2',
      line.replace('export.v1', 'export.v2'),
      line.slice(0, 40),
    ].join('\n'),
  )
  expect(error.code).toBe('invalid-input')
  expect(error.message).not.toContain('hunter2')
  expect(error.message.split('\n').map((fault) => fault.split(/: |, /).slice(0, 2).join(': '))).toEqual([
    'a.jsonl has 7 faults.',
    'line 2: verification.status',
    'line 2: cost.calls',
    'line 4: task.criteria[0].required',
    'line 4: task.criteria[0].extra',
    'line 5: not valid JSON',
    'line 6: schema_version',
    'line 7: not valid JSON',
  ])
})

test('reads a file as editors save it, across chunk ends', async () => {
  const { line, validate } = await setUp()
  expect(await validate(`\uFEFF${Array(300).fill(line).join('\r\n')}\r\n\r\n`)).toEqual({ valid: true, records: 300 })
  expect(await validate(line)).toEqual({ valid: true, records: 1 })
})

test('names the cause where the file is no export at all', async () => {
  const { line, validate, json } = await setUp()
  expect((await validate('')).error.message).toContain('no record')
  expect((await validate(JSON.stringify(JSON.parse(line), null, 2))).error.message).toContain(
    'one whole record on each line',
  )
  expect((await validate(Buffer.from(`\uFEFF${line}`, 'utf16le'))).error.message).toContain('UTF-8')
  expect((await validate(`${line}\n${'x'.repeat(5 * 2 ** 20)}`)).error.message).toContain('line 2 is longer than 4 MiB')
  expect((await json('validate', 'absent')).error).toEqual({
    code: 'invalid-input',
    message: 'absent: no such file or directory',
  })
  expect((await json('validate', '.')).error.code).toBe('invalid-input')
})

test('agrees with the JSON Schema on damaged records', async () => {
  const { line, validate } = await setUp()
  const accepts = new Ajv2020().compile(exportJsonSchema())
  expect(accepts(JSON.parse(line))).toBe(true)
  await fc.assert(
    fc.asyncProperty(mutationsOf(JSON.parse(line)), async (text) => {
      const { valid, error } = await validate(text)
      expect(valid ?? error.code).toBe(accepts(JSON.parse(text)) || 'invalid-input')
    }),
    { seed: 5, numRuns: 400 },
  )
})

test('survives any bytes', async () => {
  const { line, validate } = await setUp()
  await fc.assert(
    fc.asyncProperty(fc.nat(line.length - 1), fc.uint8Array(), async (cut, bytes) => {
      expect((await validate(Buffer.concat([Buffer.from(line.slice(0, cut)), bytes]))).error.code).toBe('invalid-input')
    }),
    { seed: 5, numRuns: 200 },
  )
})
