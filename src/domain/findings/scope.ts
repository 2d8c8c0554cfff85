// Whether the conditions of a scope hold, given what was read from the environment.
import { inEnglish, type Reason } from '../reasons/reason.ts'
import { meetsRange } from './versions.ts'

export const TRIGGERS = [
  'code_change',
  'config_change',
  'dependency_change',
  'runtime_change',
  'branch_change',
] as const

export type Applicability = 'applicable' | 'incompatible' | 'needs_revalidation' | 'unknown'

/** What one condition, trigger or piece of evidence says about whether a finding holds. */
export interface ApplicabilityReason {
  applicability: Applicability
  text: string
  textData: Reason
}

export const because = (applicability: Applicability, why: Reason): ApplicabilityReason => ({
  applicability,
  text: inEnglish(why),
  textData: why,
})

const WORST_FIRST = ['incompatible', 'needs_revalidation', 'unknown'] as const

export const applicabilityOf = (reasons: readonly ApplicabilityReason[]): Applicability =>
  WORST_FIRST.find((worst) => reasons.some(({ applicability }) => applicability === worst)) ?? 'applicable'

export const RUNTIMES = ['node', 'python', 'go', 'rust', 'java', 'ruby', 'php'] as const
export type Runtime = (typeof RUNTIMES)[number]

export type Subject =
  | { kind: 'branch' | 'commit' | 'os' | 'arch' }
  | { kind: 'runtime'; name: Runtime }
  | { kind: 'dependency'; name: string }
  | { kind: 'file' }

/** What a key of `match` asks about, if the ledger can read it. */
export function subjectOf(key: string): Subject | undefined {
  const dependency = /^(?:dep|deps|dependency|dependencies|package)[.:](.+)$/i.exec(key)?.[1]
  if (dependency) return { kind: 'dependency', name: dependency }
  const name = key
    .toLowerCase()
    .replace(/^(?:runtime|git)\./, '')
    .replace(/[._]version$/, '')
    .replace(/^platform$/, 'os')
  if (name === 'branch' || name === 'commit' || name === 'os' || name === 'arch' || name === 'file')
    return { kind: name }
  const runtime = RUNTIMES.find((each) => each === name)
  return runtime && { kind: 'runtime', name: runtime }
}

const MACHINES: Record<string, string[]> = {
  linux: ['linux', 'unix', 'posix'],
  darwin: ['darwin', 'macos', 'mac', 'osx', 'unix', 'posix'],
  win32: ['win32', 'windows', 'win'],
  freebsd: ['freebsd', 'unix', 'posix'],
  x64: ['x64', 'x86_64', 'amd64'],
  arm64: ['arm64', 'aarch64'],
}

/** `*` stands for any text. */
function fitsPattern(pattern: string, text: string): boolean {
  const [head = '', ...rest] = pattern.split('*')
  const tail = rest.pop()
  if (tail === undefined) return text === head
  let from = head.length
  for (const piece of rest) {
    const at = text.indexOf(piece, from)
    if (at < 0) return false
    from = at + piece.length
  }
  return text.startsWith(head) && text.slice(from).endsWith(tail)
}

/** Undefined where the value cannot be compared, such as the system "ubuntu" or the version "latest". */
export function fits({ kind }: Subject, wanted: string, actual: string): boolean | undefined {
  if (kind === 'branch') return fitsPattern(wanted, actual)
  const name = wanted.toLowerCase()
  if (kind === 'commit') return /^[0-9a-f]{4,}$/.test(name) ? actual.startsWith(name) : undefined
  if (kind !== 'os' && kind !== 'arch') return meetsRange(actual, name)
  if (name === actual || MACHINES[actual]?.includes(name)) return true
  return Object.values(MACHINES).flat().includes(name) ? false : undefined
}

/** For a key that the ledger cannot read, and whose value was given: `bf16`, `Spider*` or `>=12.1`. */
export function fitsGiven(wanted: string, given: string): boolean | undefined {
  const [pattern, value] = [wanted.toLowerCase(), given.toLowerCase()]
  return /^[<>^~]/.test(pattern) ? meetsRange(value, pattern) : fitsPattern(pattern, value)
}

/** A value is alternatives joined by `|`; a leading `!` turns it round. */
export async function holds(
  value: string,
  test: (wanted: string) => Promise<boolean | undefined> | boolean | undefined,
): Promise<boolean | undefined> {
  const negated = value.startsWith('!')
  const results = await Promise.all(
    value
      .replace(/^!=?/, '')
      .split(/\|+/)
      .map((wanted) => test(wanted.trim())),
  )
  if (results.includes(true)) return !negated
  return results.includes(undefined) ? undefined : negated
}

export const describeCondition = (key: string, value: string): string =>
  key + (/^[<>]/.test(value) ? value : value.replace(/^(!?)=?/, '$1='))

export const describeMatch = (match: Record<string, string>): string =>
  Object.entries(match)
    .map(([key, value]) => describeCondition(key, value))
    .join(', ')
