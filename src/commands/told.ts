import { inEnglish, type Reason } from '../domain/reasons/reason.ts'
import type { Reply } from './verb.ts'

/** A reply that is only a few sentences, which a page says in its own language. `listing` follows them in the text alone. */
export function told(lines: Reason[], json: unknown, listing: readonly string[] = []): Reply {
  return {
    text: [...lines.map((line) => inEnglish(line)), ...listing].join('\n'),
    json,
    card: { kind: 'told', lines, hasListing: listing.length > 0 },
  }
}
