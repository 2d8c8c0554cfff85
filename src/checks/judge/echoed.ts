// What the output shows of an `echo` in the line.
import type { Step } from '../shell/flow.ts'
import { isKnown, STATUS_MARK } from '../shell/scope.ts'
import { isTruthValue } from '../shell/statuses.ts'

const textOf = ({ argv }: Step): string => argv.slice(1).join(' ')

/** A question mark may stand for a count or a time that PowerShell works out. */
const wordsPattern = (words: string): string =>
  words.replace(/[$()*+.[\\\]^{|}]/g, '\\$&').replaceAll('?', '[?\\d.,:]+')

const statusPattern = (source: string): string => (isTruthValue(source) ? '(True|False)' : '(-?\\d{1,10})')

const codeOf = (printed: string): number => Number(printed.replace('True', '0').replace('False', '1'))

interface Setting {
  /** It is the last command of the line. */
  isLast: boolean
  /** Another command could print anything. */
  forgeable: boolean
}

/** The numbers that `echo "exit: $?"` printed, by their marks, if exactly one line can be its. */
export function printedStatuses(
  echo: Step,
  lines: readonly string[],
  { isLast, forgeable }: Setting,
): Map<string, number> | undefined {
  const text = textOf(echo)
  const [template, ...more] = text.split('\n').filter((line) => STATUS_MARK.test(line))
  const isPlain = isKnown(text.replace(new RegExp(STATUS_MARK, 'g'), '')) && !/^-[en]/.test(text)
  if (template === undefined || more.length > 0 || !isPlain) return undefined

  // Words and marks take turns.
  const pieces = template.trimEnd().split(STATUS_MARK)
  const sources = pieces.filter((_, at) => at % 2 === 1)
  const pattern = pieces.map((piece, at) => (at % 2 === 1 ? statusPattern(piece) : wordsPattern(piece))).join('')
  const hasLabel = pieces[0] !== ''
  // The true line may have been glued to the unfinished line of a forger.
  if (forgeable && (!hasLabel || lines.join('\n').match(new RegExp(pattern, 'g'))?.length !== 1)) return undefined

  // A bare number could be anyone's, unless it is the last word.
  const isBare = pieces.length === 3 && !hasLabel && pieces[2] === ''
  if (isBare && !isLast) return undefined
  const whole = new RegExp(`^${pattern}$`)
  const matches = (isBare ? lines.filter(Boolean).slice(-1) : lines).filter((line) => whole.test(line))
  const printed = matches.length === 1 ? whole.exec(matches[0]!) : null
  return printed ? new Map(sources.map((source, at) => [source, codeOf(printed[at + 1]!)])) : undefined
}

/** Words that are there could be anyone's. Words that are missing, as in `|| echo FAILED`, were not echoed. */
export function wasNotEchoed(echo: Step, lines: readonly string[]): boolean {
  const text = textOf(echo).trim().split(STATUS_MARK)[0]!.trim()
  const isPlain = isKnown(text) && /^[^-\\*?[\p{Cc}][^\\*?[\p{Cc}]{0,200}$/u.test(text)
  // Only PowerShell, on Windows, may print other letters in a code page that does not arrive.
  const arrives = !echo.powershell || /^[ -~]*$/.test(text) || lines.every((line) => !line.includes('\uFFFD'))
  return isPlain && arrives && lines.every((line) => !line.includes(text))
}
