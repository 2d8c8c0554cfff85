import type { Evidence } from '../../domain/evidence.ts'
import { shortId } from '../../domain/ids.ts'
import { listed, oneLine } from '../../domain/wording.ts'
import type { TaskDetail } from '../../service/tasks/task-detail.ts'
import { localTime } from './verdict-text.ts'

const STARTERS = { agent: 'the agent', gate: 'the gate', person: 'a person' }

/** Undefined for a model call: the cost line sums those. */
function describeEvidence({ fact, checkRun, strength, workspaceState: { unbound } }: Evidence): string | undefined {
  if (checkRun) {
    const { startedBy, commandLabel, outcome, narrowed, reason } = checkRun
    return `${STARTERS[startedBy]} ran \`${commandLabel}\`: ${outcome}${narrowed ? ' in part' : ''}, ${reason} (${strength}${unbound ? `; ${unbound}` : ''})`
  }
  switch (fact.kind) {
    case 'usage':
      return undefined
    case 'turn':
      return `turn ${fact.turn} ended: ${fact.reasonKind}`
    case 'user-confirmation':
      return `a person's disposition: ${fact.disposition}`
    case 'feedback':
      return `feedback${fact.rating ? `: ${fact.rating}` : ''}`
    case 'command':
      return `\`${fact.commandLabel}\` exited with ${fact.exitCode}`
    case 'test-report':
      return `${fact.sourceLabel}: ${fact.passed} passed, ${fact.failed} failed`
    case 'diagnostic-count':
      return `${fact.toolLabel}: ${fact.errors} errors, ${fact.warnings} warnings`
    case 'file-state':
      return `${fact.path} ${fact.exists ? 'exists' : 'does not exist'}`
    case 'git-scope':
      return fact.violations.length > 0 ? `out of scope: ${listed(fact.violations)}` : 'every change is in scope'
    case 'verifier':
      return `${fact.providerId}: ${fact.verdict}, ${fact.detail}`
    case 'tool-outcome':
      return `${fact.toolName} ${fact.isError ? 'gave an error' : 'ran'}`
    case 'decision':
      return `${fact.source} decided: ${fact.strategy}`
  }
}

const section = (title: string, lines: string[]): string[] =>
  lines.length > 0 ? ['', title, ...lines.map((line) => `  ${line}`)] : []

export function historyLines({ evidence, runs, waivers, findings }: TaskDetail): string[] {
  const entries = [
    ...evidence.map((row) => ({ at: row.observedAt, text: describeEvidence(row) })),
    ...waivers.map(({ at, summary, reason }) => ({ at, text: `a person waived that ${summary} (reason: ${reason})` })),
    ...runs.map(({ startedAt, finishedAt, status, reasons }) => ({
      at: finishedAt ?? startedAt,
      text: `verdict ${status}: ${reasons[0] ?? ''}`,
    })),
  ].sort((a, b) => a.at - b.at)
  const findingLines = (some: TaskDetail['findings']['recalled']): string[] =>
    some.map(({ id, statement }) => `${shortId(id)}  ${oneLine(statement, 120)}`)
  return [
    ...section(
      'History',
      entries.flatMap(({ at, text }) => (text === undefined ? [] : `${localTime(at)}  ${oneLine(text)}`)),
    ),
    ...section('Findings recalled', findingLines(findings.recalled)),
    ...section('Findings recorded', findingLines(findings.recorded)),
  ]
}
