// A cause is compared between runs, so it must hold nothing that differs when a test fails again in the same way.
import { CHECK_LIMITS } from '../../../domain/limits.ts'

const ABSOLUTE_PATH = /(?<![\w.:/…-])(?:file:\/\/)?(?:[A-Z]:)?(?:[\\/]+[\w.@+~-]+){2,}/g
const TEMPORARY = /^(?:\/private)?\/(?:tmp|var\/(?:tmp|folders))\/|[\\/]Temp[\\/]/

type Replacements = [pattern: RegExp, placeholder: string][]

/** Places in memory and in the code. They move with any edit, and say nothing of the failure. */
const PLACES: Replacements = [
  [/(?<=\bat )0x[\da-f]{6,}\b|\b0x[\da-f]{9,}\b/gi, '0x…'],
  [/(?<=[A-Za-z]@)[\da-f]{6,8}\b/g, '…'],
  [/(?<=\bid=')\d{6,}/g, '…'],
  [/(?<=\.[a-z]{1,6})(?:(?::\d+){1,2}\b|\(\d+,\d+\))/g, ''],
  [/(?<=\.[a-z]{1,6}"?,? (?:on )?line )\d+/g, '…'],
  [/(?<=\bthread '[^']{0,200}' )\(\d+\) /g, ''],
]

/** What is seldom the value under test. Where it is, a rerun still sees it. */
const CHANGING: Replacements = [
  [/\b0x[\da-f]{6,}\b/gi, '0x…'],
  [/\b[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\b/gi, '…'],
  [/\b\d{4}[-/]\d\d[-/]\d\d[T ]\d\d:\d\d:\d\d[.,]\d+/g, '…'],
  [/(?<=\b(?:in|after|took) )\d+(?:\.\d+)? ?(?:[mµn]?s|seconds?)\b/g, '…'],
  [/(?<=\b(?:localhost|127\.0\.0\.1):)\d{5}\b/g, '…'],
  [/(?<=\b(?:pid|seed|goroutine)[:=]? ?)-?\d+\b/gi, '…'],
  [/(?<=\bline )\d+/g, '…'],
]

/** A file keeps only its name, since a rerun has another root. A path without an extension may be a URL's, and stays. */
function shortPath(path: string): string {
  const name = path.split(/[\\/]/).at(-1) ?? ''
  if (/\.[a-z]\w*$/i.test(name) && !/^te?mp/.test(name)) return `…/${name}`
  return TEMPORARY.test(path) ? '…' : path
}

const replaced = (text: string, replacements: Replacements): string =>
  replacements.reduce((rest, [pattern, placeholder]) => rest.replace(pattern, placeholder), text)

export const withoutPlaces = (text: string): string => replaced(text.replace(ABSOLUTE_PATH, shortPath), PLACES)

export const withoutChangingParts = (text: string): string => replaced(withoutPlaces(text), CHANGING)

/** One stable line from the lines of a message. One that was cut short ends in `…`. */
export function causeOf(...message: (string | undefined)[]): string | undefined {
  const text = message.join(' ').replace(/\s+/g, ' ').trim().slice(0, CHECK_LIMITS.outputLineChars)
  const cause = withoutChangingParts(text)
  if (cause.length <= CHECK_LIMITS.causeChars) return cause === '' || cause === '…' ? undefined : cause
  // Half of a word may be half of a secret, which redaction would not recognise.
  return `${cause.slice(0, cause.lastIndexOf(' ', CHECK_LIMITS.causeChars - 1) + 1).trimEnd()}…`
}

const MISSING_MODULE = new RegExp(
  [
    /No module named '?([\w.]+)/,
    /Cannot find (?:module|package) ['"]([^'"]+)/,
    /Failed to (?:resolve import "|load url )([^"\s]+)/,
    /cannot load such file -- (\S+)/,
    /no required module provides package ([^\s;]+)/,
  ]
    .map(({ source }) => source)
    .join('|'),
)

export const missingModuleIn = (cause = ''): string | undefined => MISSING_MODULE.exec(cause)?.slice(1).find(Boolean)
