/** A count with its thousands apart. The first use of Intl costs a process 20 ms, which most counts can spare it. */
export const figure = (count: number): string => (count < 1000 ? String(count) : count.toLocaleString('en-US'))

export const plural = (count: number, noun: string): string => `${figure(count)} ${noun}${count === 1 ? '' : 's'}`

/** "a", "a and b", or "a, b and 3 more". */
export function listed(items: readonly string[], most = 3): string {
  const shown = items.length > most ? [...items.slice(0, most - 1), `${items.length - most + 1} more`] : items
  return shown.length > 1 ? `${shown.slice(0, -1).join(', ')} and ${shown.at(-1)}` : shown.join('')
}

/** One line, free of the control characters with which text could steer a terminal. */
export function oneLine(text: string, most = Infinity): string {
  const line = text.replaceAll(/[\s\p{Cc}]+/gu, ' ').trim()
  return line.length > most ? `${line.slice(0, most).toWellFormed()}…` : line
}

/** Text that lost its end, such as a long cause or command, ends in this mark. */
export const wasCutShort = (text: string): boolean => text.endsWith('…')

/** A test's parameters can make its name thousands of characters long. They also tell it from its siblings, so its end stays. */
function shortName(test: string): string {
  const name = oneLine(test)
  return name.length > 120 ? `${name.slice(0, 80)}…${name.slice(-40)}`.toWellFormed() : name
}

/** The first few tests for a sentence. */
export const shortNames = (tests: readonly string[], most = 3): string[] => tests.slice(0, most).map(shortName)

export const printable = (text: string): string => text.replaceAll(/[^\P{Cc}\n\t]/gu, '')

export const sentence = (clause: string): string => (/[.!?]$/.test(clause) ? clause : `${clause}.`)

function editDistance(a: string, b: string): number {
  let previous = Array.from({ length: b.length + 1 }, (_, index) => index)
  for (let i = 1; i <= a.length; i++) {
    const row = [i]
    for (let j = 1; j <= b.length; j++) {
      row.push(
        Math.min(
          (previous[j] ?? 0) + 1,
          (row[j - 1] ?? 0) + 1,
          (previous[j - 1] ?? 0) + (a[i - 1] === b[j - 1] ? 0 : 1),
        ),
      )
    }
    previous = row
  }
  return previous[b.length] ?? 0
}

/** The known name of which `typed` may be a misspelling. */
export function nearestName(typed: string, known: readonly string[]): string | undefined {
  const [nearest] = known
    .map((name) => ({ name, distance: editDistance(typed.slice(0, 60).toLowerCase(), name.toLowerCase()) }))
    .sort((a, b) => a.distance - b.distance)
  return nearest && nearest.distance <= 2 ? nearest.name : undefined
}

/** A sentence with a leading space, or nothing. */
export function didYouMean(typed: string, known: readonly string[]): string {
  const nearest = nearestName(typed, known)
  return nearest ? ` Did you mean ${nearest}?` : ''
}
