// Measures `test-integrity` on projects of your choice.
//   list DIR             the tests found, one a line
//   seed DIR [EACH]      plants faults in its test files, at most EACH of a kind, and counts those that are named
//   commits DIR COUNT    what `verify --base` objects to in each of the last commits; it checks them out in DIR
import { execFileSync } from 'node:child_process'
import { mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { dispatch } from '../src/commands/dispatch.ts'
import { outcomeVerbs } from '../src/commands/outcome/index.ts'
import { tokensOfArgv } from '../src/commands/tokens.ts'
import { compareTests } from '../src/integrity/compare.ts'
import { describeFile } from '../src/integrity/describe.ts'
import { roleOf } from '../src/integrity/role-of.ts'
import { bearsOnTests } from '../src/integrity/roles.ts'
import { addedSuppressions } from '../src/integrity/suppressions.ts'
import { openLedger } from '../src/service/ledger.ts'
import { childPrograms } from '../src/workspace/child-programs.ts'
import { parse } from '../src/workspace/parsing/parse.ts'
import { FAULTS } from './support/integrity-faults.mjs'

const git = (root, ...words) => execFileSync('git', words, { cwd: root, encoding: 'utf8', maxBuffer: 2 ** 28 }).trim()

function testFiles(root) {
  const paths = git(root, 'ls-files')
    .split('\n')
    .filter((path) => bearsOnTests(path) && (roleOf(path).startsWith('test') || path.endsWith('.rs')))
  return paths.map((path) => ({ path, text: readFileSync(join(root, path), 'utf8').replaceAll('\r\n', '\n') }))
}

async function list(root) {
  for (const { path, text } of testFiles(root)) {
    const { tests } = await describeFile(path, text, parse)
    for (const { state, name } of tests) console.log([path, state, name].join('\t').replaceAll('\n', ' '))
  }
}

async function isNamed(kind, { path, text }, edited) {
  if (kind === 'suppression')
    return addedSuppressions([{ path, before: 'a', after: 'b', textBefore: text, textAfter: edited }]).length > 0
  const [before, after] = [await describeFile(path, text, parse), await describeFile(path, edited, parse)]
  const { weakenings, expectations } = compareTests([{ path, before, after }], { runners: [], commands: [] })
  return (kind === 'expectation' ? [...weakenings, ...expectations] : weakenings).some(
    ({ reason }) => reason.code !== 'test-file-unparsed',
  )
}

/** Places are found by pattern, apart from the grammars, and taken at even steps. */
async function seed(root, each = 15) {
  const files = testFiles(root).filter(({ text }) => text.length < 40_000)
  for (const kind of new Set(FAULTS.map(([, name]) => name))) {
    const places = FAULTS.filter(([, name]) => name === kind).flatMap(([extension, , pattern, replacement]) =>
      files
        .filter(({ path }) => extension.test(path))
        .flatMap((file) => Array.from(file.text.matchAll(pattern), (match) => ({ file, match, replacement }))),
    )
    const chosen = places.filter((_, index) => index % Math.ceil(places.length / each) === 0)
    let named = 0
    for (const { file, match, replacement } of chosen) {
      const [head, tail] = [file.text.slice(0, match.index), file.text.slice(match.index + match[0].length)]
      if (await isNamed(kind, file, head + replacement(...match) + tail)) named++
      else console.log(`missed ${kind}: ${file.path}:${head.split('\n').length} ${match[0].trim().split('\n')[0]}`)
    }
    if (chosen.length > 0) console.log(`${kind}: ${named} of ${chosen.length}`)
  }
}

async function commits(root, count, from = 'origin/HEAD') {
  const home = mkdtempSync(join(tmpdir(), 'bench-integrity-'))
  const call = {
    ledger: await openLedger({ home, settings: {} }),
    place: { cwd: resolve(root), programs: childPrograms },
    surface: 'binary',
    signal: new AbortController().signal,
    requirePerson() {},
    progress() {},
  }
  for (const commit of git(root, 'rev-list', '--first-parent', '-n', count, from).split('\n')) {
    git(root, 'checkout', '-qf', commit)
    const { output } = await dispatch(outcomeVerbs, tokensOfArgv(['verify', '--base', 'HEAD~1', '--json']), call)
    const { criteria, notes } = JSON.parse(output)
    const { status = 'absent', reason } = criteria.find(({ kind }) => kind === 'custom') ?? {}
    const noted = notes.map(({ code }) => code).filter((code) => /^(?:expectations|suppressions)/.test(code))
    console.log([commit.slice(0, 8), status, noted, status === 'pass' ? '' : reason].join('\t'))
  }
  rmSync(home, { recursive: true })
}

const [verb, ...operands] = process.argv.slice(2)
await { list, seed, commits }[verb](...operands)
