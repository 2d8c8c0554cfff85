import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { PATHS, PIECES } from './odd-input.ts'
import { messagesBetween } from './support.ts'

const WRITERS = [
  {
    path: (n) => `test/f${n}.test.js`,
    note: '//',
    write: (name, body, skip) => `it${skip ? '.skip' : ''}('${name}', () => {\n  ${body}\n})`,
  },
  {
    path: (n) => `test_f${n}.py`,
    note: '#',
    write: (name, body, skip) => `${skip ? '@pytest.mark.skip\n' : ''}def test_${name}():\n  ${body}`,
  },
  {
    path: (n) => `f${n}_test.go`,
    note: '//',
    write: (name, body, skip) => `func Test_${name}(t *testing.T) {\n${skip ? 't.Skip()\n' : ''}${body}\n}`,
  },
  {
    path: (n) => `tests/f${n}.rs`,
    note: '//',
    write: (name, body, skip) => `#[test]${skip ? '#[ignore]' : ''}\nfn ${name}() {\n${body}\n}`,
  },
  {
    path: (n) => `spec/f${n}_spec.rb`,
    note: '#',
    write: (name, body, skip) => `${skip ? 'x' : ''}it '${name}' do\n${body}\nend`,
  },
]
const decoy = fc
  .array(fc.constantFrom('{', '}', ')', "'", '`', '/*', '//', ' # ', 'it.only(', 't.Skip()', ' end ', 'return', '\\"'))
  .map((parts) => parts.join(''))
const plan = fc.record({
  decoy,
  file: fc.nat(2),
  movedTo: fc.nat(2),
  fate: fc.constantFrom('kept', 'renamed', 'edited', 'skipped', 'removed'),
})

test('exactly the skipped and removed tests are reported, however the others move', async () => {
  await fc.assert(
    fc.asyncProperty(
      fc.constantFrom(...WRITERS),
      fc.array(plan, { maxLength: 8 }),
      async ({ path, note, write }, plans) => {
        const [before, after] = [{}, {}]
        const add = (tree, file, text) => {
          tree[path(file)] = `${tree[path(file)] ?? ''}${text}\n`
        }
        plans.forEach(({ decoy: text, file, movedTo, fate }, n) => {
          add(before, file, write(`case${n}`, `check(${n}, "${text}")`, false))
          const body = `check( ${fate === 'edited' ? n + 100 : n},"${text}" ) ${note} ${text}`
          if (fate !== 'removed')
            add(after, movedTo, write(fate === 'renamed' ? `other${n}` : `case${n}`, body, fate === 'skipped'))
          add(after, file, write(`added${n}`, `fresh(${n})`, n % 2))
        })
        const reported = (await messagesBetween(before, after)).map((message) =>
          /case(\d).* (skipped|removed)/.exec(message)?.slice(1).join(),
        )
        expect(reported.sort()).toEqual(
          plans.flatMap(({ fate }, n) => (/skipped|removed/.test(fate) ? [`${n},${fate}`] : [])),
        )
      },
    ),
    { seed: 4, numRuns: 300 },
  )
})

test('broken syntax never throws, and equals itself', async () => {
  await fc.assert(
    fc.asyncProperty(fc.array(fc.constantFrom(...PIECES), { maxLength: 40, size: 'max' }), async (parts) => {
      for (const path of PATHS)
        expect(await messagesBetween({ [path]: parts.join('') }, { [path]: `\uFEFF${parts.join('')}` })).toEqual([])
    }),
    { seed: 4, numRuns: 60 },
  )
})
