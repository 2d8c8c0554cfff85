// Models often send a list or an object as a string. Where the meaning is plain, it is taken.

/** What the session can tell of a text: that it ran as a command, or that the user said it. */
export type Recognise = (text: string) => 'command' | 'user' | undefined

const KIND_FIRST = /^(file|command|user|commit|url|other)\s*:\s*(?![\d/])(\S.*)$/s
const PLACE = /^(?:[^\s,;]*[./\\]\w[^\s,;]*|[\w .\\/-]+:L?\d+(?:-L?\d+)?)$/

function unwrapped(value: unknown): unknown {
  if (typeof value !== 'string' || !/^\s*[[{]/.test(value)) return value
  try {
    return JSON.parse(value)
  } catch {
    return value
  }
}

function listOf(given: unknown): unknown {
  const value = unwrapped(given)
  if (typeof value !== 'string') return value
  const items = value.replace(/^\s*\[(.*)\]\s*$/s, '$1').split(/[,，;、\n]/)
  return items.map((item) => item.trim().replace(/^(['"])(.*)\1$/, '$2')).filter(Boolean)
}

function pointersIn(given: string, recognise: Recognise): unknown[] {
  const ref = given.trim()
  const [, kind, rest] = KIND_FIRST.exec(ref) ?? []
  if (kind) return [{ kind, ref: rest }]
  if (/^https?:\/\/\S+$/.test(ref)) return [{ kind: 'url', ref }]
  if (/^[0-9a-f]{7,64}$/.test(ref)) return [{ kind: 'commit', ref }]
  const seen = recognise(ref)
  const places = ref.split(/\s*[,;\n]\s*/)
  if (seen !== 'command' && places.every((place) => PLACE.test(place)))
    return places.map((place) => ({ kind: 'file', ref: place }))
  // JSON that is broken has no plain meaning, and is left for the schema to refuse.
  return /^[[{]/.test(ref) && !seen ? [ref] : [{ kind: seen ?? 'other', ref }]
}

function evidenceOf(given: unknown, recognise: Recognise): unknown[] {
  return [unwrapped(given)]
    .flat()
    .map(unwrapped)
    .flatMap((item) => (typeof item === 'string' ? pointersIn(item, recognise) : [item]))
}

const READERS: Record<string, (value: unknown, recognise: Recognise) => unknown> = {
  tags: listOf,
  revalidate_on: listOf,
  evidence: evidenceOf,
  match: unwrapped,
  given: unwrapped,
  limit: (value) => (typeof value === 'string' && /^\d+$/.test(value) ? Number(value) : value),
  include_history: (value) => (value === 'true' || value === 'false' ? value === 'true' : value),
}

/** Models also fill what they leave out with null or an empty string. */
const withoutBlanks = (args: unknown): unknown =>
  JSON.parse(
    JSON.stringify(args ?? {}, (_key, value: unknown) => (value === null || value === '' ? undefined : value)) ?? '{}',
  )

export function plainArguments(args: unknown, recognise: Recognise): unknown {
  const given = withoutBlanks(args)
  if (typeof given !== 'object' || given === null || Array.isArray(given)) return given
  const read = Object.entries(given).map(([name, value]) => [
    name,
    Object.hasOwn(READERS, name) ? READERS[name]?.(value, recognise) : value,
  ])
  return withoutBlanks(Object.fromEntries(read))
}
