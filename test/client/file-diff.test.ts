import { rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { fileDiff } from '../../src/service/web/file-diff.ts'
import { scratch } from '../support/scratch.mjs'
import { openSession } from '../verdict/session.ts'

const numbered = (count) => Array.from({ length: count }, (_, index) => `line ${index + 1}\n`).join('')

test('a changed file is shown as numbered hunks, and no other file is shown at all', async () => {
  const session = await openSession({ 'a.js': numbered(20), 'gone.js': 'bye\n', 'same.js': 'same\n' })
  const outside = join(scratch(), 'outside.txt')
  writeFileSync(outside, 'private\n')
  symlinkSync(outside, join(session.root, 'link.js'))
  rmSync(join(session.root, 'gone.js'))
  const key = `ghp_${'a1B2'.repeat(9)}`
  await session.work({
    'a.js': numbered(20).replace('line 1\n', '').replace('line 20', 'last').replaceAll('\n', '\r\n'),
    'key.js': `const token = '${key}'\n`,
    '.env': 'MODE=dev\n',
    'logo.png': 'PNG\0',
    'long.js': numbered(1_200),
  })
  const { contractId } = await session.json('status')
  const diff = (path) => fileDiff(session, contractId, path)
  const shown = async (path) =>
    (await diff(path)).lines.map(({ sign, number = '', text }) => `${sign}${number} ${text}`)

  expect((await shown('a.js')).join('|')).toBe(
    '-1 line 1| 1 line 2| 2 line 3| 3 line 4|@ | 16 line 17| 17 line 18| 18 line 19|-20 line 20|+19 last',
  )
  expect(await shown('gone.js')).toEqual(['-1 bye'])
  expect(await shown('key.js')).toEqual([expect.stringContaining('[redacted')])
  expect(await diff('long.js')).toMatchObject({ omitted: 200 })
  expect(await diff('.env')).toEqual({ withheld: 'secret' })
  for (const path of ['logo.png', 'link.js', 'same.js', outside])
    expect(await diff(path)).toEqual({ withheld: 'unreadable' })
})
