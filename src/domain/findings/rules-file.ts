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
export function withRule(document: string, rule: string): string {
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
