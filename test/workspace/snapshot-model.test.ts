import { createHash } from 'node:crypto'
import { chmodSync, utimesSync } from 'node:fs'
import * as fc from 'fast-check'
import { expect, onTestFinished, test, vi } from 'vitest'
import { ABSENT, differingPaths, overlaid, recordOf } from '../../src/workspace/listing.ts'
import { changedFiles, listFiles } from '../../src/workspace/snapshot.ts'
import { PADDING, repository } from './scratch.ts'

const path = fc.constantFrom('a', 'a.b', 'd/x', 'd.x', 'd0', 'é')
const step = fc.oneof(
  {
    weight: 3,
    arbitrary: fc.record({
      write: path,
      text: fc.constantFrom('', '1', '2'),
      mode: fc.constantFrom(0o644, 0o644, 0o755),
    }),
  },
  fc.record({ remove: path }),
  fc.record({ touch: path }),
  fc.record({ undo: fc.nat() }),
  fc.record({ git: fc.constantFrom('add .', 'add -N .', 'commit -qam x --allow-empty', 'reset -q') }),
  fc.record({
    git: fc.constantFrom(
      'rm -qf --cached --ignore-unmatch a d/x',
      'update-index --split-index',
      'update-index --index-version 4',
    ),
  }),
)
const blobId = (text) => createHash('sha1').update(`blob ${text.length}\0${text}`).digest('hex')
const differing = (a, b) =>
  [...new Set([...a.keys(), ...b.keys()])].filter((name) => String(a.get(name)) !== String(b.get(name))).sort()

test.each([
  ['small', {}, 12, 0],
  ['small, quiet', {}, 12, 600_000],
  ['large', PADDING, 5, 0],
])('snapshots of a %s repository follow a plain model of its content', async (_, padding, numRuns, aheadMs) => {
  vi.useFakeTimers({ now: Date.now() + aheadMs, toFake: ['Date'] })
  onTestFinished(() => vi.useRealTimers())
  await fc.assert(
    fc.asyncProperty(fc.array(step, { minLength: 15, maxLength: 20 }), async (steps) => {
      const folder = repository({ ...padding, a: '1', 'd/x': '1' })
      const model = new Map([
        ['a', ['1', 0o644]],
        ['d/x', ['1', 0o644]],
      ])
      const put = (name, file) => {
        if (!file) return model.delete(name) && folder.remove(name)
        model.set(name, file)
        chmodSync(folder.write({ [name]: file[0] }).path(name), file[1])
      }
      const history = [{ files: new Map(model), snapshot: await folder.snapshot() }]
      for (const [count, next] of steps.entries()) {
        if (next.write) put(next.write, [next.text, next.mode])
        if (next.remove) put(next.remove, undefined)
        if (model.has(next.touch)) utimesSync(folder.path(next.touch), count, count)
        if (next.git) folder.git(...next.git.split(' '))
        const earlier = history[next.undo % history.length]?.files
        if (earlier) for (const name of differing(earlier, model)) put(name, earlier.get(name))

        const snapshot = await folder.snapshot(count % 2 ? history[0].snapshot : undefined)
        expect([...listFiles(snapshot)].filter((file) => !(file.path in padding))).toEqual(
          [...model.keys()].sort().map((name) => ({ path: name, hash: blobId(model.get(name)[0]) })),
        )
        for (const past of history) {
          expect(changedFiles(past.snapshot, snapshot).map((change) => change.path)).toEqual(
            differing(past.files, model),
          )
          expect(past.snapshot.fingerprint === snapshot.fingerprint).toBe(differing(past.files, model).length === 0)
        }
        history.push({ files: new Map(model), snapshot })
      }
    }),
    { seed: 7, numRuns, endOnFailure: true },
  )
})

test('long listings compare and merge like maps', async () => {
  const entry = (text) => `100644 ${blobId(text)}`
  const listing = (files) =>
    [...files.keys()]
      .sort()
      .map((name) => recordOf(name, files.get(name)))
      .join('')
  const base = new Map(Array.from({ length: 400 }, (_, n) => [`f${n * 2}`, entry('')]))
  await fc.assert(
    fc.property(
      fc.array(
        fc.tuple(
          fc.nat(999).map((n) => `f${n}`),
          fc.constantFrom(ABSENT, entry(''), entry('x')),
        ),
      ),
      (edits) => {
        const merged = new Map([...new Map([...base, ...edits])].filter(([, value]) => value !== ABSENT))
        expect([...overlaid(listing(base), listing(new Map(edits)))].join('')).toBe(listing(merged))
        expect([...differingPaths(listing(base), listing(merged))]).toEqual(differing(base, merged))
        expect([...differingPaths(listing(merged), listing(base))]).toEqual(differing(base, merged))
      },
    ),
    { seed: 7, numRuns: 200 },
  )
})
