// Comments and attributes that silence a linter or a type checker. A search by line finds the candidates, and a file's
// tree then says which stand in a real comment, so a change that adds no candidate loads no grammar.
import { reason } from '../domain/reasons/reason.ts'
import type { ChangedText } from './expected-files.ts'
import { keyedByFile, type IntegrityChange, type Lines } from './keys.ts'
import { roleOf } from './role-of.ts'
import type { Aside } from './schema.ts'

export interface Suppression extends IntegrityChange {
  /** The tools that heed it, as a check would name them. */
  tools: RegExp
}

const comment = (directive: string): RegExp =>
  new RegExp(String.raw`(?:\/\/|\/\*+|#|<!--|^\s*\*)\s*(${directive})`, 'i')

const HEEDS_ESLINT = /\b(?:eslint|oxlint|xo|standard|(?:next|ng|expo) lint)\b/

const MARKERS: [marker: RegExp, tools: RegExp][] = [
  [comment(String.raw`eslint-disable[\w-]*|eslint(?= [\w@/-]+: *\[?["']?(?:off|0))`), HEEDS_ESLINT],
  // On the second line of a block comment.
  [/^\s*(eslint-disable[\w-]*)/, HEEDS_ESLINT],
  [comment(String.raw`oxlint-disable[\w-]*`), /\boxlint\b/],
  [comment(String.raw`biome-ignore[\w-]*`), /\bbiome\b/],
  [comment(String.raw`deno-lint-ignore[\w-]*`), /\bdeno lint\b/],
  [comment(String.raw`stylelint-disable[\w-]*`), /\bstylelint\b/],
  [comment('prettier-ignore'), /\bprettier\b/],
  [comment('@ts-(?:ignore|nocheck|expect-error)'), /\b(?:tsc|tsgo|tsd|typescript|typecheck|svelte-check|deno check)\b/],
  [comment(String.raw`(?:(?:ruff|flake8): *)?noqa\b`), /\b(?:ruff|flake8)\b/],
  [
    comment(String.raw`type: *ignore|(?:pyright|ty): *ignore|mypy: *(?:ignore-errors|disable-error-code|allow-[\w-]+)`),
    /\b(?:mypy|(?:based)?pyright|ty check)\b/,
  ],
  [comment('pylint: *(?:disable|skip-file)'), /\bpylint\b/],
  [comment('fmt: *(?:off|skip)'), /\b(?:black|ruff format)\b/],
  [comment(String.raw`#?nosec\b`), /\b(?:bandit|gosec|golangci-lint)\b/],
  [/(#!?\[(?:cfg_attr\(.*)?(?:allow|expect))\(/, /\bclippy\b|-D ?warnings/],
  [comment(String.raw`nolint\w*|lint:(?:file-)?ignore`), /\b(?:golangci-lint|staticcheck|clang-tidy|cpplint)\b/],
  [comment('rubocop: *(?:disable|todo)|standard:disable'), /\b(?:rubocop|standardrb)\b/],
  [comment(String.raw`@phpstan-ignore[\w-]*|@psalm-suppress|phpcs:(?:ignore|disable)`), /\b(?:phpstan|psalm|phpcs)\b/],
  [comment('shellcheck disable'), /\bshellcheck\b/],
  [/(@(?:file:)?Suppress(?:Warnings|Lint)?)\(/, /checkstyle|\bpmd|spotbugs|detekt|ktlint|-Werror/],
  [/^\s*(#pragma (?:warning disable|(?:GCC|clang) diagnostic ignored))/, /dotnet format|warnaserror|-Werror/],
  [comment('(?:istanbul|c8|v8) ignore|pragma: *no cover'), /fail.under|check-coverage|threshold/],
]
const ANY_MARKER = /disable|ignore|eslint |@ts-|noqa|skip|fmt:|nosec|allow|expect\(|nolint|todo|suppress|no cover/i

interface Directive {
  marker: string
  tools: RegExp
  /** With the rules that it names, and without its explanation. */
  spelled: string
  line: number
}

/** These are code. Every other marker counts only in a comment. */
const ATTRIBUTE = /^#!?\[|^@(?:file:)?Suppress/
/** No person writes a longer line. */
const LINE_CHARACTERS = 1000

export const mentionsSuppression = (text: string): boolean => ANY_MARKER.test(text)

/** For a file that no grammar reads, such as a shell script or a Vue component. */
const seemsQuoted = (before: string): boolean =>
  /["'`]/.test(before.replace(/\\.|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|`[^`]*`|(?:\/\/|#\s).*|[&<]'\w+/g, ''))

/** `offset` is where its line begins in the file. */
function isHeeded(match: RegExpExecArray, offset: number, asides: readonly Aside[] | undefined): boolean {
  if (!asides) return !seemsQuoted(match.input.slice(0, match.index))
  const at = offset + match.index + match[0].length - 1
  const around = asides.find(({ start, end }) => start <= at && at < end)
  // One grammar takes a pragma for a comment, and another for code.
  if (match[1]!.startsWith('#pragma')) return around === undefined || (around.isComment && around.start >= offset)
  return ATTRIBUTE.test(match[1]!) ? around === undefined : around?.isComment === true
}

function directivesIn(code: string, offset: number, asides: readonly Aside[] | undefined): Omit<Directive, 'line'>[] {
  if (code.length > LINE_CHARACTERS || !mentionsSuppression(code)) return []
  return MARKERS.flatMap(([pattern, tools]) => {
    const match = code.matchAll(new RegExp(pattern, `${pattern.flags}g`)).find((each) => isHeeded(each, offset, asides))
    if (!match) return []
    const marker = match[1]!.replace(/^(#!?\[).*?(\w+)$/, '$1$2]')
    const rest = marker.startsWith('@ts-') ? '' : code.slice(match.index + match[0].length)
    const [rules = ''] = rest.split(/ -- | - | # | \/\/ |\*\//)
    return { marker, tools, spelled: marker + rules.replace(/\s/g, '') }
  })
}

function directivesOf(text: string | undefined, asides: readonly Aside[] | undefined): Directive[] {
  const directives: Directive[] = []
  let offset = 0
  for (const [index, code] of (text?.split('\n') ?? []).entries()) {
    directives.push(...directivesIn(code, offset, asides).map((directive) => ({ ...directive, line: index + 1 })))
    offset += code.length + 1
  }
  return directives
}

const candidateLines = (text = ''): string[] =>
  text
    .split('\n')
    .filter((code) => code.length <= LINE_CHARACTERS && mentionsSuppression(code))
    .filter((code) => MARKERS.some(([pattern]) => pattern.test(code)))
    .map((code) => code.trim())

/** Whether a text has a line that looks like a suppression, and that the other text has not, or not as often. */
export function hasMoreCandidates(text: string | undefined, other?: string): boolean {
  const known = Map.groupBy(candidateLines(other), (code) => code)
  return candidateLines(text).some((code) => !known.get(code)?.pop())
}

/** Above a new line of a test, `@ts-expect-error` is how one asserts that code does not compile. */
function assertsTypeError(
  { path, textBefore = '', textAfter = '' }: ChangedText,
  { marker, line }: Directive,
): boolean {
  if (marker !== '@ts-expect-error' || roleOf(path) !== 'test') return false
  const target = textAfter.split('\n')[line]?.trim()
  const count = (text: string): number => text.split('\n').filter((each) => each.trim() === target).length
  return count(textAfter) > count(textBefore)
}

/** Of each directive, the occurrences on lines that the file did not have come last, and so count as the added ones. */
function surplus(some: Directive[], others: Directive[], isNew: (directive: Directive) => boolean): Directive[] {
  const known = Map.groupBy(others, ({ spelled }) => spelled)
  return some
    .toSorted((a, b) => Number(isNew(a)) - Number(isNew(b)))
    .filter(({ spelled }) => !known.get(spelled)?.pop())
}

export interface ChangedCode extends ChangedText {
  /** Absent where no grammar could read the file. */
  asidesBefore?: Aside[] | undefined
  asidesAfter?: Aside[] | undefined
}

function differenceIn(file: ChangedCode): { file: ChangedCode; added: Directive[]; removed: Directive[] } {
  const [before, after] = [
    directivesOf(file.textBefore, file.asidesBefore),
    directivesOf(file.textAfter, file.asidesAfter),
  ]
  const [linesBefore, linesAfter] = [file.textBefore?.split('\n') ?? [], file.textAfter?.split('\n') ?? []]
  const withNext = (lines: string[], line: number): string => lines.slice(line - 1, line + 1).join()
  const places = new Set(before.map(({ line }) => withNext(linesBefore, line)))
  return {
    file,
    added: surplus(after, before, ({ line }) => !places.has(withNext(linesAfter, line))).filter(
      (each) => !assertsTypeError(file, each),
    ),
    removed: surplus(before, after, () => false),
  }
}

/** One for each marker and file. What moved with its code from another changed file is not added. */
export function addedSuppressions(files: readonly ChangedCode[]): Suppression[] {
  const differences = files
    .filter(({ before, textBefore }) => before === undefined || textBefore !== undefined)
    .map(differenceIn)
  const moved = Map.groupBy(
    differences.flatMap(({ removed }) => removed),
    ({ spelled }) => spelled,
  )
  return differences.flatMap(({ file: { path, textAfter = '' }, added }) => {
    const byMarker = Map.groupBy(
      added.filter(({ spelled }) => !moved.get(spelled)?.pop()),
      ({ marker }) => marker,
    )
    return [...byMarker].map(([marker, directives]) => {
      const lines = textAfter.split('\n')
      const change = keyedByFile({
        path,
        reason: reason('suppression-added', { marker, path, count: directives.length }),
        detail: directives.map(({ line }) => lines[line - 1]?.trim()),
        lines: {
          before: [],
          after: directives.map(({ line }): Lines => [
            line,
            /^\s*(?:\/|#|@|\{\/)/.test(lines[line - 1] ?? '') ? line + 1 : line,
          ]),
        },
      })
      return { ...change, tools: directives[0]!.tools }
    })
  })
}
