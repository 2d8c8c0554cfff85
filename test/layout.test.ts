import { globSync, readFileSync } from 'node:fs'
import { posix } from 'node:path'
import { expect, test } from 'vitest'

/** Each folder imports only from the rows below it. */
const ROWS = [
  ['plugin', 'cli', 'client'],
  ['commands'],
  ['service'],
  ['export', 'persistence', 'workspace'],
  ['checks', 'integrity'],
  ['domain'],
]
const PURE = ['checks', 'integrity', 'domain']

const rowOf = (folder) => ROWS.findIndex((row) => row.includes(folder))
const files = globSync('src/**/*.{ts,tsx}').map((found) => {
  const path = found.replaceAll('\\', '/')
  const text = readFileSync(path, 'utf8')
  return {
    path,
    text,
    folder: path.split('/')[1],
    imports: [...text.matchAll(/(?:^(?:import|export|\}).*\bfrom |\bimport\()'([^']+)'/gm)].map(([, name]) => name),
  }
})
const offences = (isWrong) =>
  files.flatMap((file) =>
    file.imports.filter((name) => isWrong(file, name)).map((name) => `${file.path} imports ${name}`),
  )

test('every folder has a row', () => {
  expect(ROWS.flat()).toEqual(expect.arrayContaining(files.map(({ folder }) => folder)))
})

test('imports point down', () => {
  expect(
    offences(({ path, folder }, name) => {
      const target = name.startsWith('.') ? posix.join(posix.dirname(path), name).split('/')[1] : folder
      return target !== folder && rowOf(target) <= rowOf(folder)
    }),
  ).toEqual([])
})

test('only the client imports from the host', () => {
  expect(offences(({ folder }, name) => name.startsWith('@deepseek-ai/') && folder !== 'client')).toEqual([])
})

test('the pure folders have no I/O and no clock', () => {
  expect(
    offences(
      ({ folder }, name) => PURE.includes(folder) && /^(?:better-sqlite3|node:(?!crypto$|path|util$))/.test(name),
    ),
  ).toEqual([])
  expect(
    files
      .filter(
        ({ folder, text }) =>
          PURE.includes(folder) && /\bDate\.now\(|new Date\(\)|(?<![|'`/])\bprocess\.(?:env\b|cwd\()(?!\|)/.test(text),
      )
      .map(({ path }) => path),
  ).toEqual([])
})
