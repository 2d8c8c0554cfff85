import type { RunOutput } from '../../checks/types.ts'

/** The host's notes follow the output, and a note on omitted bytes may follow them. */
const TAIL_CHARACTERS = 2_000
const EXIT_MARKER = /(?:^|\n)\[(?:exit code:|shell exited: code) (\d+)\](?=\n|$)/g
const MOVED_TO_JOB = /^\[still running after \d+ms; moved to background job /m

export const wasShellReset = (text: string): boolean =>
  /\nThe persistent \w+ shell was reset;[^\n]*$/.test(text.slice(-TAIL_CHARACTERS))

/** What a shell result says where there is only the text that the model saw. Undefined where it goes on as a job. */
export function outputOfText(text: string): RunOutput | undefined {
  const tail = text.slice(-TAIL_CHARACTERS)
  if (text.startsWith('started background job ') || MOVED_TO_JOB.test(tail)) return undefined
  const timedOut = text.startsWith('Your command timed out') || /(?:^|\n)\[timed out after \d+ms\]/.test(tail)
  const killed = /(?:^|\n)\[(?:(?:shell )?killed by signal: \w+|shell exited|stopped: .*)\]/.test(tail)
  const marker = [...tail.matchAll(EXIT_MARKER)].at(-1)
  const exitCode = timedOut || killed ? null : Number(marker?.[1] ?? 0)
  const output = marker ? text.slice(0, text.length - tail.length + marker.index) : text
  // The persistent shell drops the end of a long output, so no summary in the rest is the closing one.
  const endLost = output.includes('<response clipped><NOTE>To save on context')
  const truncated = endLost || /^<response clipped>|^\[output truncated; |^\(Omitted \d+ bytes/m.test(text)
  return { stdout: endLost ? '' : output, stderr: '', exitCode, timedOut, truncated, textOnly: true }
}
