import type { Call } from './verb.ts'
import { oneLine, printable } from '../domain/wording.ts'

const REDRAW_MS = 100
const LOG_LINE_MS = 5_000

/** Questions and progress go to stderr, so that stdout holds the answer alone. */
export function openTerminal(): Pick<Call, 'confirm' | 'progress'> & { clearProgress(): void } {
  const { stderr, stdin } = process
  let shown = { at: 0, subject: '' }
  let drawn = false

  function clearProgress(): void {
    if (drawn) stderr.write('\r\x1b[K')
    drawn = false
  }

  return {
    clearProgress,

    progress(text) {
      // A line that differs only in its numbers can wait; a new subject cannot.
      const subject = text.replaceAll(/[\d.,]+/g, '')
      if (subject === shown.subject && Date.now() - shown.at < (stderr.isTTY ? REDRAW_MS : LOG_LINE_MS)) return
      shown = { at: Date.now(), subject }
      drawn = stderr.isTTY === true
      stderr.write(drawn ? `\r\x1b[K${oneLine(text, (stderr.columns || 80) - 2)}` : `${oneLine(text)}\n`)
    },

    async confirm(question, detail) {
      if (!stdin.isTTY) return false
      clearProgress()
      if (detail) stderr.write(`${printable(detail)}\n`)
      const { createInterface } = await import('node:readline')
      const prompt = createInterface({ input: stdin, output: stderr })
      const answer = await new Promise<string>((resolve) => {
        prompt.once('close', () => resolve('')).question(`${printable(question)} [y/N] `, resolve)
      })
      prompt.close()
      return /^y(es)?$/i.test(answer.trim())
    },
  }
}
