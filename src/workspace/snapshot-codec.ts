// A stored format. Each part is gzip, and its key is the SHA-256 of its uncompressed bytes.
// One part is a JSON manifest; the others are stretches of the two listings, which the manifest names by key.
import { createHash } from 'node:crypto'
import { promisify } from 'node:util'
import * as z from 'zod/mini'
import { describeIssues, LedgerError, messageOf } from '../domain/errors.ts'
import { WORKSPACE_LIMITS } from '../domain/limits.ts'
import { storedName } from '../domain/redaction.ts'
import { overlaid, type Listing } from './listing.ts'
import { Pace } from './pace.ts'
import { aliasOf, renamed, secretPathsIn } from './secret-paths.ts'
import { fingerprintOf, type Snapshot } from './snapshot-content.ts'

const VERSION = 1
const SMALLEST_STRETCH = 64 * 1024

interface SnapshotPart {
  key: string
  bytes: () => Promise<Uint8Array>
}

const digest = z.string().check(z.regex(/^[0-9a-f]{64}$/))
const manifestSchema = z.lazy(() =>
  z.object({
    version: z.literal(VERSION),
    fingerprint: digest,
    head: z.optional(z.string().check(z.regex(/^[0-9a-f]{40,64}$/))),
    git: z.boolean(),
    algorithm: z.enum(['sha1', 'sha256']),
    prefix: z.string().check(z.regex(/^([^/]+\/)*$/)),
    walked: z.boolean(),
    nested: z.array(z.string()),
    index: z.array(digest),
    overlay: z.array(digest),
    ignore: z.optional(z.array(z.string())),
    lacksIgnored: z.optional(z.boolean()),
    /** Where names that held secrets have aliases: the fingerprint with the real names. */
    realFingerprint: z.optional(digest),
  }),
)

const keyOf = (bytes: Buffer): string => createHash('sha256').update(bytes).digest('hex')

function withAliases(real: Snapshot): Snapshot {
  const snapshot = { ...real, nested: real.nested.map(aliasOf), ignore: real.ignore?.map(storedName) }
  const names = secretPathsIn(snapshot.index, snapshot.overlay)
  if (names.length === 0) return snapshot
  const [index, overlay] = [renamed(snapshot.index, names), renamed(snapshot.overlay, names)]
  return { ...snapshot, index, overlay, aliased: true }
}

/** An earlier release checks the listings against `fingerprint`, so that is the one of the aliases. */
function fingerprintsOf({ fingerprint, aliased, index, overlay }: Snapshot): {
  fingerprint: string
  realFingerprint?: string
} {
  if (!aliased) return { fingerprint }
  return {
    fingerprint: keyOf(Buffer.from([...overlaid(index, overlay)].join(''), 'latin1')),
    realFingerprint: fingerprint,
  }
}

/** The manifest comes first, and its key identifies the whole snapshot. No part holds a secret. `decoded` is what they decode to. */
export function encodeSnapshot(real: Snapshot): { parts: SnapshotPart[]; decoded: Snapshot } {
  const snapshot = withAliases(real)
  const { head, git, algorithm, prefix, walked, nested, ignore, lacksIgnored } = snapshot
  const index = stretchesOf(snapshot.index)
  const overlay = stretchesOf(snapshot.overlay)
  const manifest: z.input<typeof manifestSchema> = {
    version: VERSION,
    ...fingerprintsOf(snapshot),
    head,
    git,
    algorithm,
    prefix,
    walked,
    nested: [...nested],
    index: index.map(({ key }) => key),
    overlay: overlay.map(({ key }) => key),
    ignore: ignore && [...ignore],
    lacksIgnored,
  }
  return { parts: [partOf(Buffer.from(JSON.stringify(manifest))), ...index, ...overlay], decoded: snapshot }
}

function partOf(content: Buffer): SnapshotPart {
  return { key: keyOf(content), bytes: async () => promisify((await import('node:zlib')).gzip)(content, { level: 1 }) }
}

/** Cuts after each file whose blob id begins with 000, one in 4,096. The cuts stay put when other files change, so a commit adds one part. */
function stretchesOf(listing: Listing): SnapshotPart[] {
  const parts: SnapshotPart[] = []
  for (let start = 0; start < listing.length;) {
    const mark = listing.indexOf('H 100644 000', start + SMALLEST_STRETCH)
    const end = mark < 0 ? listing.length : listing.indexOf('\0', mark) + 1
    parts.push(partOf(Buffer.from(listing.slice(start, end), 'latin1')))
    start = end
  }
  return parts
}

/** Takes the parts in any order. Throws `schema-version-unsupported` or `storage-error`. */
export async function decodeSnapshot(parts: readonly Uint8Array[]): Promise<Snapshot> {
  try {
    const gunzip = promisify((await import('node:zlib')).gunzip)
    const contents = await Promise.all(
      parts.map((part) => gunzip(part, { maxOutputLength: WORKSPACE_LIMITS.gitOutputBytes })),
    )
    const { version: _, realFingerprint, ...manifest } = manifestIn(contents)
    const byKey = new Map(contents.map((content) => [keyOf(content), content]))
    const index = listingOf(manifest.index, byKey)
    const overlay = listingOf(manifest.overlay, byKey)
    if ((await fingerprintOf(index, overlay, new Pace())) !== manifest.fingerprint)
      throw new Error('its files do not match its fingerprint')
    return { ...manifest, index, overlay, ...(realFingerprint && { fingerprint: realFingerprint, aliased: true }) }
  } catch (error) {
    throw error instanceof LedgerError
      ? error
      : new LedgerError('storage-error', `a stored snapshot is damaged: ${messageOf(error)}`, { cause: error })
  }
}

function manifestIn(contents: Buffer[]): z.output<typeof manifestSchema> {
  const content = contents.find((bytes) => bytes.toString('latin1', 0, 1) === '{')
  if (!content) throw new Error('it has no manifest')
  const json = JSON.parse(content.toString()) as { version?: unknown }
  if (typeof json.version === 'number' && json.version !== VERSION) {
    throw new LedgerError(
      'schema-version-unsupported',
      `a stored snapshot has version ${json.version}, and this release reads version ${VERSION}`,
    )
  }
  const parsed = manifestSchema.safeParse(json)
  if (!parsed.success) throw new Error(describeIssues(parsed.error))
  return parsed.data
}

function listingOf(keys: string[], contents: Map<string, Buffer>): Listing {
  return keys
    .map((key) => {
      const stretch = contents.get(key)?.toString('latin1')
      if (stretch === undefined) throw new Error(`part ${key} is missing`)
      if (!stretch.endsWith('\0')) throw new Error(`part ${key} is no list of files`)
      return stretch
    })
    .join('')
}
