import { isSameCall, type Evidence } from '../../domain/evidence.ts'
import type { Fact } from '../../domain/fact.ts'
import { shortId } from '../../domain/ids.ts'
import { listed, oneLine } from '../../domain/wording.ts'
import type { TaskDetail } from '../../service/tasks/task-detail.ts'
import { localTime, resultOf, section } from './verdict-text.ts'

const STARTERS = { agent: 'the agent', gate: 'the gate', person: 'a person' }

/** Undefined for a model call: the cost line sums those. */
function describeEvidence(row: Evidence, all: readonly Evidence[]): string | undefined {
  const { fact, checkRun, testRun, ran, strength } = row
  const { unbound } = row.workspaceState
  if (ran) return `the agent ran ${listed(ran.map((label) => `\`${label}\``))}`
  if (testRun) {
    const isToldAsCheck = all.some((other) => other.checkRun && isSameCall(other, row))
    return isToldAsCheck
      ? undefined
      : `${STARTERS[testRun.startedBy]} ran \`${testRun.command}\`: ${testRun.outcome}, ${resultOf(testRun, testRun.reason)}`
  }
  if (checkRun) {
    const { startedBy, commandLabel, outcome, narrowed } = checkRun
    const run = all.find((other) => other.testRun && isSameCall(other, row))?.testRun
    const reason = run && outcome === 'fail' ? resultOf(run, checkRun.reason) : checkRun.reason
    return `${STARTERS[startedBy]} ran \`${commandLabel}\`: ${outcome}${narrowed ? ' in part' : ''}, ${reason} (${strength}${unbound ? `; ${unbound}` : ''})`
  }
  return describeFact(fact)
}

function describeFact(fact: Fact): string | undefined {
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

export function historyLines(detail: TaskDetail): string[] {
  const { evidence, runs, turns, waivers, oldFailureWaivers, removedCriteria, findings } = detail
  const entries = [
    ...evidence.map((row) => ({ at: row.observedAt, text: describeEvidence(row, evidence) })),
    ...waivers.map(({ at, summary, reason }) => ({ at, text: `a person waived that ${summary} (reason: ${reason})` })),
    ...oldFailureWaivers.map(({ at, summary, reason }) => ({
      at,
      text: `a person waived ${summary} (reason: ${reason})`,
    })),
    ...removedCriteria.map(({ at, description }) => ({ at, text: `a person removed the criterion "${description}"` })),
    ...runs.map(({ startedAt, finishedAt, status, reasons: [why] }, index) => {
      const isTold = why === undefined || why === detail.reasons[0] || why === runs[index - 1]?.reasons[0]
      return { at: finishedAt ?? startedAt, text: `verdict ${status}${isTold ? '' : `: ${why}`}` }
    }),
  ].sort((a, b) => a.at - b.at)
  const findingLines = (some: TaskDetail['findings']['recalled']): string[] =>
    some.map(({ id, statement }) => `${shortId(id)}  ${oneLine(statement, 120)}`)
  const turnLines = turns.map(
    ({ turn, status, files }) => `${turn}  ${status.padEnd(12)} ${oneLine(listed(files, 6)) || 'no file changed'}`,
  )
  return [
    ...section('Turns', turnLines),
    ...section(
      'History',
      entries.flatMap(({ at, text }) => (text === undefined ? [] : `${localTime(at)}  ${oneLine(text)}`)),
    ),
    ...section('Findings recalled', findingLines(findings.recalled)),
    ...section('Findings recorded', findingLines(findings.recorded)),
  ]
}
