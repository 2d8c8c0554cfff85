// Version ranges as npm, pip and people write them, put into the form that `semver` reads.
import satisfies from 'semver/functions/satisfies.js'
import intersects from 'semver/ranges/intersects.js'
import subset from 'semver/ranges/subset.js'
import validRange from 'semver/ranges/valid.js'

/** A release candidate of 19 is later than 18, so it meets `>=18`. */
const OPTIONS = { includePrerelease: true }
const STAGES: Record<string, string> = { dev: '0.dev', a: 'alpha', b: 'beta', c: 'rc', pre: 'rc' }
const VERSION = /^v?(\d+(?:\.\d+)*)(?:\.[x*])*(?:([-.]?)([a-z]+|(?<=-)\d)\.?([\w.-]*))?(?:\+[\w.-]+)?$/

/** `2.0rc1` is `2.0.0-rc.1`. A fourth number and a post-release count as their release. */
function asSemver(version: string): { numbers: string[]; text: string } | undefined {
  const [, release, dash, stage, rest] = VERSION.exec(version) ?? []
  const numbers = release
    ?.split('.')
    .slice(0, 3)
    .map((part) => String(Number(part)))
  if (!numbers) return undefined
  if (stage === undefined || /^(?:post|final|release|p)$/.test(stage)) return { numbers, text: numbers.join('.') }
  const label =
    dash === '-' && /\d/.test(stage) ? `${stage}${rest}` : [STAGES[stage] ?? stage, rest].filter(Boolean).join('.')
  return { numbers, text: `${[...numbers, '0', '0'].slice(0, 3).join('.')}-${label}` }
}

function asRange(comparator: string): string | undefined {
  const [, sign = '', written = '', orLater] = /^(>=|<=|>|<|==?|\^|~[=>]?)?(.*?)(\+)?$/.exec(comparator) ?? []
  const version = asSemver(written)
  if (!version) return undefined
  const { numbers, text } = version
  // Spelled out, so that the lower bound leaves out the release's own candidates.
  const least = `>=${text.includes('-') ? text : [...numbers, '0', '0'].slice(0, 3).join('.')} `
  if (orLater || sign === '>=') return least
  if (sign === '~=' || sign === '~>') return least + (numbers.slice(0, -1).join('.') || text)
  return /[<>]/.test(sign) ? sign + text : least + sign.replace('==', '=') + text
}

/** Undefined where the version is known less exactly than the range asks, as 4 is for `4.19`. */
function meets(actual: string, comparator: string): boolean | undefined {
  if (comparator.startsWith('!=')) {
    const equal = meets(actual, comparator.slice(2))
    return equal === undefined ? undefined : !equal
  }
  const range = asRange(comparator)
  if (range === undefined || validRange(range) === null) return undefined
  if (/\d+\.\d+\.\d+/.test(actual)) return satisfies(actual, range, OPTIONS)
  if (subset(actual, range)) return true
  return intersects(actual, range) ? undefined : false
}

/** `22`, `3.x`, `>=18 <21`, `^4.1`, `~=2.2`, `>=1.0,!=1.3`, `18 - 20`, `18+`, `*`. */
export function meetsRange(version: string, range: string): boolean | undefined {
  if (range === '*' || range === version) return true
  const actual = asSemver(version.toLowerCase())?.text
  if (actual === undefined || validRange(actual) === null) return undefined
  const results = range
    .replace(/^(\S+) - (\S+)$/, '>=$1 <=$2')
    .replaceAll(/([<>=^~]) +/g, '$1')
    .split(/[ ,]+/)
    .map((comparator) => meets(actual, comparator))
  if (results.includes(false)) return false
  return results.includes(undefined) ? undefined : true
}
