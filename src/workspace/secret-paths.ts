// A file's name may hold a secret, so a stored listing has an alias for it. The live file gives the name back.
import { storedName } from '../domain/redaction.ts'
import { MAY_HOLD_SECRET } from '../domain/secret-rules.ts'
import { ABSENT, fromRaw, lookUp, overlaid, recordOf, toRaw, type Listing, type RawPath } from './listing.ts'

/** They say what kind of file it is, so they stay. */
const EXTENSIONS = /(?:\.[a-z]{1,5}){0,2}$/
const SUSPECT_PATH = new RegExp(`\\t([^\\0]*?(?:${MAY_HOLD_SECRET})[^\\0]*)`, 'g')

export function aliasOf(path: RawPath): RawPath {
  const text = fromRaw(path)
  const alias = text.replaceAll(/[^/]+/g, (name) => {
    const stem = name.replace(EXTENSIONS, '')
    return storedName(stem) + name.slice(stem.length)
  })
  return alias === text ? path : toRaw(alias)
}

/** Each path of the listings that holds a secret, with its alias. */
export function secretPathsIn(...listings: Listing[]): [path: RawPath, alias: RawPath][] {
  return listings
    .flatMap((listing) => Array.from(listing.matchAll(SUSPECT_PATH), ([, path = '']) => path))
    .map((path): [RawPath, RawPath] => [path, aliasOf(path)])
    .filter(([path, alias]) => path !== alias)
}

/** Keeps the order by path, and the records that say that a file is absent. */
export function renamed(listing: Listing, names: readonly (readonly [from: RawPath, to: RawPath])[]): Listing {
  const moved = new Map<RawPath, string>()
  const left = new Set<RawPath>()
  for (const [from, to] of names) {
    const entry = lookUp(listing, from)
    if (entry === undefined) continue
    moved.set(to, entry)
    left.add(from)
  }
  const gaps = [...left].sort().map((path) => recordOf(path, ABSENT))
  const arrivals = [...moved.keys()].sort().map((path) => recordOf(path, moved.get(path) as string))
  const rest = [...overlaid(listing, gaps.join(''))].join('')
  return [...overlaid(rest, arrivals.join(''), { keepAbsent: true })].join('')
}
