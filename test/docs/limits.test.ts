import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'

const LIMITS = await import('../../src/domain/limits.ts')

function shown(name, value) {
  if (name.endsWith('Bytes')) return value >= 2 ** 20 ? `${value / 2 ** 20} MiB` : `${value / 1024} KiB`
  return name.endsWith('Ms') ? (value >= 1000 ? `${value / 1000} s` : `${value} ms`) : value.toLocaleString('en-US')
}

test('the page states the limits that users meet', async () => {
  const groups = [
    ...readFileSync('src/domain/limits.ts', 'utf8').matchAll(
      /^\/\*\* ([^.]+)\. ?(.*?) ?\*\/\nexport const (\w+) = \{([^}]+)\}/gm,
    ),
  ]
  expect(groups.map(([, , , group]) => group).sort()).toEqual(Object.keys(LIMITS).sort())
  const sections = groups.flatMap(([, title, rule, group, body]) => {
    const rows = [...body.matchAll(/\*\* (.+) @manual \*\/\n +(\w+):/g)].map(
      ([, what, name]) => `| ${what} | ${shown(name, LIMITS[group][name])} |`,
    )
    if (rows.length === 0) return []
    return [`## ${title}`, '', ...(rule ? [rule, ''] : []), '| What | Limit |', '| --- | --- |', ...rows, ''].join('\n')
  })
  await expect(
    ['# Limits\n\n`src/domain/limits.ts` defines these, and the internal ones.\n', ...sections].join('\n'),
  ).toMatchFileSnapshot('../../docs/limits.md')
})
