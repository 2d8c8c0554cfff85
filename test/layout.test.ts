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
/** Likewise within the service. Its files outside any folder serve all of them. */
const SERVICE_ROWS = [
  ['web'],
  ['care'],
  ['history'],
  ['sessions', 'verify'],
  ['tasks', 'findings'],
  ['verdict', 'projects'],
  ['calls', 'reruns'],
  ['integrity'],
  ['finding-journal', ''],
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

test('imports point down within the service', () => {
  const partOf = (path) => /^src\/service\/(?:([^/]+)\/)?/.exec(path)?.at(1) ?? ''
  const rowOfPart = (part) => SERVICE_ROWS.findIndex((row) => row.includes(part))
  expect(files.filter(({ path }) => rowOfPart(partOf(path)) < 0)).toEqual([])
  expect(
    offences(({ path, folder }, name) => {
      const [from, to] = [partOf(path), partOf(posix.join(posix.dirname(path), name))]
      const isShared = to === '' || to === 'finding-journal'
      return (
        folder === 'service' && name.startsWith('.') && from !== to && !isShared && rowOfPart(to) <= rowOfPart(from)
      )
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

test('no module assigns to an export or is imported for its effects, which the bundle would lose', () => {
  expect(files.filter(({ text }) => /^(?:export (?:let|var) |import ')/m.test(text)).map(({ path }) => path)).toEqual(
    [],
  )
})
