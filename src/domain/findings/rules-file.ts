// How a finding is written into a document of rules, such as AGENTS.md.
import { shortId } from '../ids.ts'
import { oneLine } from '../wording.ts'
import type { Finding } from './records.ts'
import { describeMatch } from './scope.ts'

const HEADING = '## Rules from findings'

/** One list item. The statement stays text: it can open no comment, heading or code block. */
export function ruleOf({ id, statement, scope: { match } }: Pick<Finding, 'id' | 'statement' | 'scope'>): string {
  const condition = Object.keys(match).length > 0 ? ` (Only where ${describeMatch(match)}.)` : ''
  return `- ${oneLine(statement + condition)
    .replaceAll('<!--', '<\\!--')
    .replace(/^(?=#|>|<|```|~~~)/, '\\')} <!-- ${shortId(id)} -->`
}

/** Adds the rule to our section, and leaves every other byte as it is. */
function withRule(document: string, rule: string): string {
  if (document.includes(rule)) return document
  const eol = document.includes('\r\n') ? '\r\n' : '\n'
  const ended = document === '' || document.endsWith('\n') ? document : document + eol
  const section = new RegExp(`^\uFEFF?${HEADING}\\r?\\n(?:\\r?\\n)?(?:- .*\\r?\\n(?: +\\S.*\\r?\\n)*)*`, 'm').exec(
    ended,
  )
  if (!section) return `${ended}${ended === '' ? '' : eol}${HEADING}${eol}${eol}${rule}${eol}`
  const end = section.index + section[0].length
  return `${ended.slice(0, end)}${rule}${eol}${ended.slice(end)}`
}

/** A rule outlives a finding that was only archived, as one is once its rule is written. */
export const isRetired = ({
  lifecycleState,
  epistemicState,
}: Pick<Finding, 'lifecycleState' | 'epistemicState'>): boolean =>
  lifecycleState === 'superseded' || lifecycleState === 'withdrawn' || epistemicState === 'refuted'

/** The lines of a list item, also where someone has reworded or wrapped it. The comment with the id marks it. */
function itemOf(lines: readonly string[], id: string): { start: number; end: number } | undefined {
  const marked = lines.findIndex((line) => line.includes(`<!-- ${shortId(id)} -->`))
  if (marked < 0) return undefined
  const continues = (line = ''): boolean => /^ +(?![-*+] )\S/.test(line)
  let start = marked
  while (start > 0 && continues(lines[start])) start--
  return { start: /^\s*[-*+] /.test(lines[start] ?? '') ? start : marked, end: marked + 1 }
}

const linesWithEnds = (document: string): string[] => document.split(/(?<=\n)/)

export function ruleLineOf(document: string, id: string): string | undefined {
  const lines = linesWithEnds(document)
  const item = itemOf(lines, id)
  return item && lines.slice(item.start, item.end).join('').trim()
}

/** Removes the rules of these findings, and puts `rule` where the first of them stood, or else into our section. */
export function withRuleInPlaceOf(document: string, ids: readonly string[], rule: string | undefined): string {
  const lines = linesWithEnds(document)
  for (const id of ids) {
    const item = itemOf(lines, id)
    if (!item) continue
    const ending = /\r?\n$/.exec(lines[item.end - 1] ?? '')?.[0] ?? ''
    lines.splice(item.start, item.end - item.start)
    if (rule !== undefined && !lines.some((line) => line.includes(rule))) lines.splice(item.start, 0, rule + ending)
  }
  return rule === undefined ? lines.join('') : withRule(lines.join(''), rule)
}
