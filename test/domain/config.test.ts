import { expect, test } from 'vitest'
import { DEFAULT_CONFIG } from '../../src/domain/config.ts'
import { resolveConfig } from '../../src/domain/resolve-config.ts'

test('later sources win, setting by setting, nested or dotted', () => {
  const { config, problems } = resolveConfig([
    { name: 'file', settings: { gate: 'verify', findings: { recallTokens: 100 } } },
    { name: 'row', settings: { gate: 'enforce', 'findings.enabled': false } },
  ])
  expect([config, problems]).toMatchObject([
    { gate: 'enforce', findings: { enabled: false, recallTokens: 100 }, storage: { backend: 'auto' } },
    [],
  ])
})

test('a bad setting is named, and costs no other', () => {
  const { config, problems } = resolveConfig([
    { name: 'row', settings: { gate: 'enforec', gaet: 1, findings: { enabled: false, recallTokens: -1 } } },
    { name: 'file', settings: 'x' },
  ])
  expect(config).toMatchObject({ gate: 'observe', findings: { enabled: false, recallTokens: 600 } })
  expect(problems).toEqual(
    [/^row: gate: /, /no setting "gaet"/, /^row: findings.recallTokens: /, /^file: expected/].map((pattern) =>
      expect.stringMatching(pattern),
    ),
  )
})

test('the defaults are valid settings, and one that is undefined keeps its default', () => {
  for (const settings of [DEFAULT_CONFIG, { gate: undefined, findings: { enabled: undefined } }])
    expect(resolveConfig([{ name: 'row', settings }])).toEqual({ config: DEFAULT_CONFIG, problems: [] })
})
