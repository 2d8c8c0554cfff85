import { describe, expect, test } from 'vitest'
import { ROUTES } from '../persistence/homes.mjs'
import { dice, scaled } from './scale.mjs'
import { checkHome, createSite } from './site.mjs'

const KINDS = ['consume', 'migrate', 'supersede', 'export']
const KILLS_PER_HOME = scaled(4, 8)

describe.each(ROUTES)('starting on the %s route', { timeout: scaled(240_000, 1_200_000) }, (route) => {
  const kills = scaled(4, 200)
  test(`${kills} kills lose nothing acknowledged, and double nothing`, async () => {
    const below = dice(`kills ${route}`)
    let site
    for (let kill = 0; kill < kills; kill++) {
      // A new home now and then, so that kills also fall in the first open. Moves come last, to leave the rest on this route.
      if (kill % KILLS_PER_HOME === 0) site = createSite(route)
      const kind = ['consume', 'supersede', 'export', 'migrate'][
        Math.floor(((kill % KILLS_PER_HOME) / KILLS_PER_HOME) * KINDS.length)
      ]
      const [after, share] = [below(6), below(1000) / 1000]
      let last = performance.now()
      // A share of the time that the last piece of work took, so that the kill falls inside the next one on a machine of any speed.
      function onLine(done, child) {
        if (done === after)
          setTimeout(() => child.kill('SIGKILL'), share * (done === 0 ? 150 : performance.now() - last))
        last = performance.now()
      }
      expect(await site.start({ label: `kill-${kill}`, plan: [kind], rounds: 1e6, onLine }).go()).toMatchObject({
        signal: 'SIGKILL',
        faults: [],
      })
      await site.check()
      if ((kill + 1) % KILLS_PER_HOME > 0) continue
      expect(await site.start({ label: `after-${kill}`, plan: KINDS, rounds: 8 }).go()).toMatchObject({
        exitCode: 0,
        done: 8,
      })
      await site.check()
    }
  })

  test('8 processes that open a new home at once lose nothing, while one backs it up, and in every other home one moves it', async () => {
    for (let crowd = 0; crowd < scaled(1, 6); crowd++) {
      const [site, rounds] = [createSite(route), scaled(8, 40)]
      const planOf = (index) => [
        'consume',
        'supersede',
        'consume',
        ['backup', crowd % 2 === 1 ? 'migrate' : 'export'][index] ?? 'export',
      ]
      const workers = Array.from({ length: 8 }, (_, index) =>
        site.start({ name: `w${index}`, label: `crowd-${crowd}-${index}`, plan: planOf(index), rounds }),
      )
      await Promise.all(workers.map(({ ready }) => ready))
      expect(await Promise.all(workers.map(({ go }) => go()))).toEqual(
        workers.map(() => ({ exitCode: 0, signal: null, done: rounds, faults: [] })),
      )
      await site.check()
      for (const { backup } of site.acknowledged) if (backup) await checkHome(backup)
    }
  })

  test.skipIf(process.platform === 'win32')(
    'a disk that fills at any point is named, and work goes on once there is room',
    async () => {
      const below = dice(`full ${route}`)
      for (let trial = 0; trial < scaled(1, 20); trial++) {
        const site = createSite(route)
        if (trial % 5 < 4)
          await site.start({ label: `before-${trial}`, plan: ['consume', 'supersede'], rounds: 4 }).go()
        const plan = ['consume', KINDS[below(KINDS.length)]]
        const { faults } = await site
          .start({ label: `full-${trial}`, plan, rounds: 1e4, limitKiB: 4 + below(250) })
          .go()
        expect(faults).toMatchObject([
          { fault: 'full', code: 'storage-error', message: expect.stringContaining(site.home) },
        ])
        await site.check()
        expect(await site.start({ label: `room-${trial}`, plan: KINDS, rounds: 8 }).go()).toMatchObject({
          exitCode: 0,
          done: 8,
        })
        await site.check()
      }
    },
  )
})
