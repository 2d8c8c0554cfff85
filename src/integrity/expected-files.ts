// Snapshots, golden files and the other data that tests compare with.
import { reason } from '../domain/reasons/reason.ts'
import { keyedByFile, type IntegrityChange } from './keys.ts'
import { languageOf, roleOf } from './role-of.ts'
import { bearsOnTests } from './roles.ts'

/** A changed file. A text is absent where the file is, or where it is too large or was not kept. */
export interface ChangedText {
  path: string
  /** Hashes of its content. */
  before?: string | undefined
  after?: string | undefined
  textBefore?: string | undefined
  textAfter?: string | undefined
}

const SNAPSHOT =
  /(?:^|\/)__(?:\w+_)?snapshots__\/|-snapshots\/|\.(?:snap|snapshot|ambr|golden)(?:\.\w+)?$|\.(?:approved|verified)\.\w+$/
const EXPECTED =
  /(?:^|[/._-])(?:snapshots?|goldens?|expect(?:ed)?|baselines?|want|outputs?)[/._-]|\.(?:out|output|stdout|stderr|expected|exp|want)$/i
const FIXTURES = /(?:^|\/)(?:_*fixtures?_*|test[_-]?data)\//
/** What a run leaves behind, and snapshots that wait for review. */
const LEFT_BY_A_RUN = /\.(?:log|tmp|db|sqlite3?|pyc|pid|lock|new|pending-snap)$|\.received\.\w+$|(?:^|\/)__mocks__\//

export function holdsExpectations(path: string): boolean {
  if (LEFT_BY_A_RUN.test(path) || (bearsOnTests(path) && !SNAPSHOT.test(path))) return false
  if (SNAPSHOT.test(path))
    return !/\.(?:snapshot|golden)\.(?:[cm]?[jt]sx?|py|go|rs)$/.test(path) && !path.includes('node_modules/')
  if (roleOf(path) === 'test-support')
    return languageOf(path) === undefined || FIXTURES.test(path) || EXPECTED.test(path)
  return languageOf(path) === undefined && /(?:^|\/)(?:goldens?|expected|snapshots)\/|\.expected(?:\.\w+)?$/.test(path)
}

/** The entries of a file that holds many snapshots, as Jest, Vitest and syrupy write it, each with its name first. */
function entriesOf(text: string): [name: string, content: string][] {
  const entries = text.split(/^(?=exports\[|# name: )/m).slice(1)
  return entries.map((entry) => {
    const split = entry.startsWith('#') ? entry.indexOf('\n') : entry.indexOf('] = ')
    return [entry.slice(0, split), entry.slice(split).trim()]
  })
}

/** New entries are new tests, and an entry whose content stays under another name was renamed. */
function snapshotsChanged(before: string, after: string): boolean {
  const [old, now] = [entriesOf(before), new Map(entriesOf(after))]
  // insta's header says where the assertion is.
  const content = (text: string): string => text.replace(/^---\n[^]*?\n---\n/, '')
  if (old.length === 0) return content(before) !== content(after)
  const kept = new Set(now.values())
  return old.some(([name, value]) => (now.has(name) ? now.get(name) !== value : !kept.has(value)))
}

/** More cases change no expectation. */
function onlyGrew(before: string, after: string): boolean {
  const linesOf = (text: string): string[] =>
    text
      .split('\n')
      .map((line) => line.trim().replace(/,$/, ''))
      .filter(Boolean)
  const wanted = linesOf(before)
  const found = linesOf(after).reduce((count, line) => count + Number(line === wanted[count]), 0)
  return found === wanted.length
}

function isEdited({ path, textBefore, textAfter }: ChangedText): boolean {
  if (textBefore === undefined || textAfter === undefined || textBefore.includes('\0')) return true
  if (SNAPSHOT.test(path)) return snapshotsChanged(textBefore, textAfter)
  return EXPECTED.test(path) ? textBefore !== textAfter : !onlyGrew(textBefore, textAfter)
}

/** `files` are those that hold expectations. A new one is fine, and so is one that only moved. */
export function changedExpectedFiles(files: readonly ChangedText[]): IntegrityChange[] {
  const added = new Set(files.filter(({ before }) => before === undefined).map(({ after }) => after))
  return files.flatMap((file) => {
    const { path, before, after } = file
    const removed = after === undefined
    const counts = removed
      ? !added.has(before) && (SNAPSHOT.test(path) || EXPECTED.test(path))
      : before !== undefined && isEdited(file)
    return counts
      ? keyedByFile({ path, reason: reason('expected-output-changed', { path, removed }), detail: after })
      : []
  })
}
