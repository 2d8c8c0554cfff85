import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { redact, redactSecrets, redactSecretsIn } from '../../src/domain/redaction.ts'

const made = 'a1B2'.repeat(9)

test.each([
  `the key sk-${made} works`,
  `令牌是ghp_${made}。`,
  `密码：${made}`,
  `curl -H "Authorization: Bearer ${made}" x`,
  `DB_PASSWORD=${made} npm test`,
  `deploy --token ${made}`,
  `postgres://me:${made}@db.test/x`,
  `{"apiKey": "${made}"}`,
  `-----BEGIN RSA PRIVATE KEY-----\n${made}`,
])('a made-up secret goes from %j, and a second pass changes nothing', (text) => {
  const safe = redactSecrets(text)
  expect(safe).not.toContain(made)
  expect(redactSecrets(safe)).toBe(safe)
})

test.each([
  'npm test -- --grep token',
  'TOKEN=$TOKEN make test',
  'the password is not stored',
  'the --api-key flag is ignored',
  'pip install scikit-learn task-runner',
  'git@host.test:o/r.git',
])('%j stays', (text) => {
  expect(redact(text, ['secret', 'personal-data']).text).toBe(text)
})

test('a key is found whatever prose surrounds it', async () => {
  const prose = fc.string({ unit: fc.constantFrom(' ', '，', '密', '"', '(', '\n', '=', '_', 'x '), maxLength: 12 })
  await fc.assert(
    fc.property(prose, prose, (before, after) => {
      expect(redactSecrets(`${before}sk-${made}${after}`)).not.toContain(made)
    }),
    { seed: 2026 },
  )
})

test('a value under a key that is named like a secret goes whole', () => {
  expect(redactSecretsIn({ deep: [{ password: 'plain words', port: 1 }] })).toEqual({
    deep: [{ password: '[redacted]', port: 1 }],
  })
})
