import { expect, test } from 'vitest'
import { say } from '../../src/domain/reasons/reason.ts'
import { CHINESE } from '../../src/domain/reasons/zh/index.ts'
import { openLedger } from '../../src/service/ledger.ts'
import { PROJECT_FILE, readProjectFile } from '../../src/workspace/project-file.ts'
import { writeFiles } from '../support/project.mjs'
import { scratch } from '../support/scratch.mjs'

const read = (content) => readProjectFile(writeFiles(scratch(), { [PROJECT_FILE]: content }))
const open = (content) => openLedger({ home: writeFiles(scratch(), { 'outcome-ledger/config.yml': content }) })
const wide = (text) => Buffer.from(`\uFEFF${text.replaceAll('\n', '\r\n')}`, 'utf16le')

test.each([
  ['UTF-16LE', wide],
  ['UTF-16BE', (text) => wide(text).swap16()],
])('settings in %s are read', async (_, encode) => {
  const text = 'checks:\n  - npm test -- 测试\n'
  expect(await read(encode(text))).toEqual(await read(text))
  expect((await open(encode('gate: verify\n'))).config.gate).toBe('verify')
})

test('settings in GBK are refused with the remedy', async () => {
  const gbk = Buffer.from('# \xb2\xe2\xca\xd4\n', 'latin1')
  await expect(read(gbk)).rejects.toThrow('.dsh/outcome.yml: it is not UTF-8 text. Save it as UTF-8')
  expect((await open(gbk)).configProblems).toEqual([expect.stringContaining('Save it as UTF-8')])
})

test('a mistake in the project file can be told in Chinese', async () => {
  const { reason } = await read('ignore: []\nchecks: npm test\n').catch((error) => error)
  expect(say(reason, CHINESE)).toBe('.dsh/outcome.yml 第 2 行：checks 应为列表，每项以“- ”开头')
})

test.each(['\u00a0', '\u3000'])('a command with the space %j is refused, unless that is quoted', async (space) => {
  await expect(read(`checks:\n  - npm${space}test\n`)).rejects.toThrow(/outcome.yml:2: .*no-break or wide space/)
  expect((await read(`checks:\n  - pytest -k "a${space}b"\n`)).checks).toHaveLength(1)
})
