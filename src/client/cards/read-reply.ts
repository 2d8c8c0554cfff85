// The session log keeps a command's reply as text, so a card is read from that. What has no known shape stays text.
import type { CriterionResult, RunStatus } from '../../domain/verification-run.ts'

export type Block =
  | { kind: 'verdict'; status: RunStatus; reasons: string[]; strength?: 'medium' | 'weak' }
  | { kind: 'criterion'; status: CriterionResult['status']; description: string }
  | { kind: 'task'; id: string; time: string; status: RunStatus; disposition: string; about: string }
  | { kind: 'finding'; lead: string; id: string; statement: string; standing: string[] }
  | { kind: 'diff' | 'text'; text: string }

const VERDICT = /^(passed|failed|inconclusive|not-run): (.+?)(?: \((medium|weak) evidence\))?$/
const CRITERION = /^ {2}(pass|fail|unknown|not-applicable) +olcr-\w+ {2}(.*)$/
const TASK = /^(olc-\w+) {2}(\d{4}-\d\d-\d\d \d\d:\d\d) {2}(passed|failed|inconclusive|not-run) +([a-z-]+) *(.*)$/
const FINDING = /^((?:[A-Z][\w :-]{0,40} )?)(olf-\w+) {2}(.*) {2}\[([\w ,]+)\]$/

function blockOf(command: string, line: string, index: number): Block {
  if (command === 'findings') {
    const [, lead = '', id, statement = '', standing = ''] = FINDING.exec(line) ?? []
    return id
      ? { kind: 'finding', lead: lead.trim(), id, statement, standing: standing.split(', ') }
      : { kind: 'text', text: line }
  }
  // A verdict leads its reply, or follows the line that says what was done.
  const verdict = index < 2 && VERDICT.exec(line)
  if (verdict)
    return {
      kind: 'verdict',
      status: verdict[1] as RunStatus,
      reasons: [verdict[2] ?? ''],
      strength: verdict[3] as 'medium' | 'weak' | undefined,
    }
  const criterion = CRITERION.exec(line)
  if (criterion)
    return { kind: 'criterion', status: criterion[1] as CriterionResult['status'], description: criterion[2] ?? '' }
  const [, id, time = '', status, disposition = '', about = ''] = TASK.exec(line) ?? []
  return id ? { kind: 'task', id, time, status: status as RunStatus, disposition, about } : { kind: 'text', text: line }
}

export function readReply(command: string, reply: string): Block[] {
  const blocks: Block[] = []
  for (const [index, line] of reply.split('\n').entries()) {
    const last = blocks.at(-1)
    const block = blockOf(command, line, index)
    if (block.kind !== 'text') blocks.push(block)
    else if (last?.kind === 'verdict' && line.startsWith('  ')) last.reasons.push(line.trim())
    else if (last?.kind === 'diff' && /^[-+@ \\]/.test(line)) last.text += `\n${line}`
    else if (line.startsWith('--- a/')) blocks.push({ kind: 'diff', text: line })
    else if (last?.kind === 'text') last.text += `\n${line}`
    else blocks.push(block)
  }
  return blocks.flatMap((block): Block | [] => {
    if (block.kind !== 'text') return block
    return block.text.trim() === '' ? [] : { kind: 'text', text: block.text.replace(/^\n+/, '').trimEnd() }
  })
}
