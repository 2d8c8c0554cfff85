// Comments and attributes that silence a linter or a type checker. They are found by line, so that a change to source loads no grammar.
import { reason } from '../domain/reasons/reason.ts'
import type { ChangedText } from './expected-files.ts'
import { keyedByFile, type IntegrityChange, type Lines } from './keys.ts'
import { roleOf } from './role-of.ts'

export interface Suppression extends IntegrityChange {
  /** The tools that heed it, as a check would name them. */
  tools: RegExp
}

const comment = (directive: string): RegExp =>
  new RegExp(String.raw`(?:\/\/|\/\*+|#|<!--|^\s*\*)\s*(${directive})`, 'i')

const MARKERS: [marker: RegExp, tools: RegExp][] = [
  [
    comment(String.raw`eslint-disable[\w-]*|eslint(?= [\w@/-]+: *\[?["']?(?:off|0))`),
    /\b(?:eslint|oxlint|xo|standard|(?:next|ng|expo) lint)\b/,
  ],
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

const isInString = (before: string): boolean =>
  /["'`]/.test(before.replace(/\\.|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|`[^`]*`|(?:\/\/|#\s).*|[&<]'\w+/g, ''))

function directivesOf(text: string | undefined, quoted: readonly Lines[] = []): Directive[] {
  return (text?.split('\n') ?? []).flatMap((code, index) => {
    const line = index + 1
    // No person writes such a line.
    if (code.length > 1000 || !ANY_MARKER.test(code) || quoted.some(([first, last]) => first <= line && line <= last))
      return []
    return MARKERS.flatMap(([pattern, tools]) => {
      const match = pattern.exec(code)
      if (!match || isInString(code.slice(0, match.index))) return []
      const marker = match[1]!.replace(/^(#!?\[).*?(\w+)$/, '$1$2]')
      const rules = marker.startsWith('@ts-')
        ? ''
        : code.slice(match.index + match[0].length).split(/ -- | - | # | \/\/ |\*\//)[0]!
      return { marker, tools, line, spelled: marker + rules.replace(/\s/g, '') }
    })
  })
}

export const holdsSuppressions = (text: string | undefined): boolean => directivesOf(text).length > 0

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
  /** The lines inside strings, where a grammar has read the file anyway. */
  quotedBefore?: Lines[] | undefined
  quotedAfter?: Lines[] | undefined
}

function differenceIn(file: ChangedCode): { file: ChangedCode; added: Directive[]; removed: Directive[] } {
  const [before, after] = [
    directivesOf(file.textBefore, file.quotedBefore),
    directivesOf(file.textAfter, file.quotedAfter),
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
