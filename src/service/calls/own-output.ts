// The end of what the ledger's own runs printed. It lives as long as the process, and goes into no row.
import { stripVTControlCharacters } from 'node:util'
import type { RunOutput } from '../../checks/types.ts'
import type { Evidence } from '../../domain/evidence.ts'
import { redactSecrets } from '../../domain/redaction.ts'
import { printable } from '../../domain/wording.ts'

const KEPT = { runs: 50, lines: 80, characters: 8_000 }
/** Far more is redacted than is kept, so that no cut parts a secret from the name that gives it away. */
const REDACTED_CHARACTERS = KEPT.characters * 8

const ends = new Map<string, string>()

function endOf(stream: string): string {
  const text = redactSecrets(printable(stripVTControlCharacters(stream.slice(-REDACTED_CHARACTERS)))).trimEnd()
  return text.split('\n').slice(-KEPT.lines).join('\n').slice(-KEPT.characters).toWellFormed()
}

/** `key` is that of the origin of the run's rows. */
export function keepOutput(key: string, { stdout, stderr }: RunOutput): void {
  if (ends.size >= KEPT.runs) ends.delete(ends.keys().next().value as string)
  ends.set(key, [stdout, stderr].map(endOf).filter(Boolean).join('\n'))
}

export const keptOutput = ({ fact }: Evidence): string | undefined => ends.get(fact.origin?.key ?? '') || undefined
