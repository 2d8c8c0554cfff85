/**
 * Files in the form that `git ls-files -z -s -t` prints: `H <mode> <blob id> 0\t<path>\0`, sorted by path.
 * It is searched and compared as it is, since parsing 50,000 records would cost more than git took to list them.
 */
export type Listing = string

/** A path with `/` and one character for each byte, so that any name survives and sorts as in git. */
export type RawPath = string

/** `<mode> <blob id>` */
export type Entry = string

/** In a listing that lies over another: this file does not count. */
export const ABSENT: Entry = `000000 ${'0'.repeat(40)}`

const NOT_ASCII = /[\u0080-\uffff]/
const BLOCK = 4096

export const isAscii = (path: string): boolean => !NOT_ASCII.test(path)
export const toRaw = (path: string): RawPath => (isAscii(path) ? path : Buffer.from(path).toString('latin1'))
export const fromRaw = (path: RawPath): string => (isAscii(path) ? path : Buffer.from(path, 'latin1').toString())
export const blobIdOf = (entry: Entry): string => entry.slice('100644 '.length)
export const recordOf = (path: RawPath, entry: Entry): Listing => `H ${entry} 0\t${path}\0`

const nextRecord = (listing: Listing, at: number): number => listing.indexOf('\0', at) + 1
const pathAt = (listing: Listing, at: number): RawPath =>
  listing.slice(listing.indexOf('\t', at) + 1, listing.indexOf('\0', at))
const entryAt = (listing: Listing, at: number): Entry =>
  listing.slice(at + 'H '.length, listing.indexOf('\t', at) - ' 0'.length)

export function* recordsOf(listing: Listing): Generator<[RawPath, Entry]> {
  for (let at = 0; at < listing.length; at = nextRecord(listing, at)) yield [pathAt(listing, at), entryAt(listing, at)]
}

export function* pathsOf(listing: Listing): Generator<RawPath> {
  for (const [path] of recordsOf(listing)) yield path
}

/** Where the first record begins whose path is not before `path`. */
function seek(listing: Listing, path: RawPath, from = 0): number {
  let [low, high] = [from, listing.length]
  while (low < high) {
    const middle = listing.lastIndexOf('\0', ((low + high) >>> 1) - 1) + 1
    if (pathAt(listing, middle) < path) low = nextRecord(listing, middle)
    else high = middle
  }
  return low
}

export function lookUp(listing: Listing, path: RawPath): Entry | undefined {
  const at = seek(listing, path)
  return at < listing.length && pathAt(listing, at) === path ? entryAt(listing, at) : undefined
}

/** The records before, inside and after a folder, which is given with its closing `/`. */
export function splitAtFolder(listing: Listing, folder: RawPath): [Listing, Listing, Listing] {
  const start = seek(listing, folder)
  // '0' is the character after '/'.
  const end = seek(listing, `${folder.slice(0, -1)}0`, start)
  return [listing.slice(0, start), listing.slice(start, end), listing.slice(end)]
}

/** The pieces of the listing that results from laying `overlay` over `base`. */
export function* overlaid(base: Listing, overlay: Listing, { keepAbsent = false } = {}): Generator<Listing> {
  let from = 0
  for (const [path, entry] of recordsOf(overlay)) {
    const at = seek(base, path, from)
    if (at > from) yield base.slice(from, at)
    if (keepAbsent || entry !== ABSENT) yield recordOf(path, entry)
    from = at < base.length && pathAt(base, at) === path ? nextRecord(base, at) : at
  }
  yield base.slice(from)
}

/** The paths whose records differ. Equal stretches are skipped a block at a time. */
export function* differingPaths(a: Listing, b: Listing): Generator<RawPath> {
  let [inA, inB] = [0, 0]
  while (inA < a.length && inB < b.length) {
    const end = nextRecord(a, Math.min(inA + BLOCK, a.length - 1))
    if (a.slice(inA, end) === b.slice(inB, inB + end - inA)) {
      inB += end - inA
      inA = end
      continue
    }
    while (inA < end && inB < b.length) {
      const [pathA, pathB] = [pathAt(a, inA), pathAt(b, inB)]
      if (pathA !== pathB || entryAt(a, inA) !== entryAt(b, inB)) yield pathA < pathB ? pathA : pathB
      if (pathA <= pathB) inA = nextRecord(a, inA)
      if (pathB <= pathA) inB = nextRecord(b, inB)
    }
  }
  yield* pathsOf(a.slice(inA) + b.slice(inB))
}
