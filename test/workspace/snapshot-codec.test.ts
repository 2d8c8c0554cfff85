import { createHash } from 'node:crypto'
import { gunzipSync, gzipSync } from 'node:zlib'
import { expect, test } from 'vitest'
import { recordOf } from '../../src/workspace/listing.ts'
import { decodeSnapshot, encodeSnapshot } from '../../src/workspace/snapshot.ts'
import { repository, scratch } from './scratch.ts'

const bytesOf = (snapshot) => Promise.all(encodeSnapshot(snapshot).parts.map((part) => part.bytes()))
const sample = () => repository({ 'a.js': '1', '文.js': '' }).write({ 'a.js': '2' }).snapshot()

test('a snapshot comes back whole, from its parts in any order', async () => {
  for (const snapshot of [await sample(), await scratch().snapshot()]) {
    expect(await decodeSnapshot((await bytesOf(snapshot)).reverse())).toEqual(snapshot)
  }
})

test('what is kept in memory is what the parts decode to, also where a name holds a secret', async () => {
  const snapshot = await repository({ 'a.js': '1', [`ghp_${'a1B2'.repeat(9)}.txt`]: '' }).snapshot()
  const { decoded } = encodeSnapshot(snapshot)
  expect(decoded.aliased).toBe(true)
  expect(await decodeSnapshot(await bytesOf(snapshot))).toEqual(decoded)
})

test('version 1 stays readable, and its fingerprints stay comparable', async () => {
  const listing = 'H 100644 e69de29bb2d1d6434b8b29ae775ad8c2e48c5391 0\ta.js\0'
  const key = createHash('sha256').update(listing).digest('hex')
  const manifest = {
    version: 1,
    fingerprint: key,
    git: false,
    algorithm: 'sha1',
    prefix: '',
    walked: true,
    nested: [],
    index: [],
    overlay: [key],
  }
  expect(await decodeSnapshot([gzipSync(JSON.stringify(manifest)), gzipSync(listing)])).toEqual(
    await scratch({ 'a.js': '' }).snapshot(),
  )
})

test('after a commit to 50,000 files, only the manifest and one stretch are new', async () => {
  const records = Array.from({ length: 50_000 }, (_, n) =>
    recordOf(`f${100_000 + n}`, `100644 ${createHash('sha1').update(`${n}`).digest('hex')}`),
  )
  const snapshot = await sample()
  const keys = (list) => new Set(encodeSnapshot({ ...snapshot, index: list.join('') }).parts.map(({ key }) => key))
  expect(keys(records).size).toBeGreaterThan(5)
  expect(keys(records.toSpliced(100, 1)).difference(keys(records)).size).toBe(2)
})

test('damage and other versions are loud', async () => {
  const [manifest, ...rest] = await bytesOf(await sample())
  const altered = (fields) => [gzipSync(JSON.stringify({ ...JSON.parse(gunzipSync(manifest)), ...fields })), ...rest]
  for (const parts of [
    [],
    rest,
    [manifest],
    [manifest.subarray(0, 30), ...rest],
    altered({ overlay: [] }),
    altered({ git: 1 }),
  ]) {
    await expect(decodeSnapshot(parts)).rejects.toMatchObject({ code: 'storage-error' })
  }
  await expect(decodeSnapshot(altered({ version: 2 }))).rejects.toMatchObject({ code: 'schema-version-unsupported' })
})
