import { expect, test } from 'vitest'
import { readReply } from '../../src/client/cards/read-reply.ts'
import { lineOf } from '../../src/commands/findings/render.ts'
import { statusLines } from '../../src/commands/outcome/verdict-text.ts'
import { reviewOf } from '../../src/domain/review.ts'

test('a status becomes a verdict, its criteria and the rest', () => {
  const reply = statusLines(
    {
      testRuns: [],
      otherPrograms: [],
      review: reviewOf({
        status: 'passed',
        labelStrength: 'medium',
        results: [],
        reasons: ['`make`: 2 tests passed.', 'warning: a.txt does not exist.'],
      }),
      view: {
        contractId: 'olc-0123456789abcdef',
        status: 'passed',
        labelStrength: 'medium',
        disposition: 'accepted',
        cost: { calls: 0 },
        reasons: ['`make`: 2 tests passed.', 'warning: a.txt does not exist.'],
        criteria: [
          {
            id: 'olcr-0123456789abcdef',
            status: 'not-applicable',
            description: 'failed: twice',
            required: true,
            severity: 'blocking',
          },
        ],
      },
    },
    'chat',
  ).join('\n')
  expect(readReply('outcome', reply)).toEqual([
    {
      kind: 'verdict',
      status: 'passed',
      strength: 'medium',
      reasons: ['`make`: 2 tests passed.', 'warning: a.txt does not exist.'],
    },
    { kind: 'criterion', status: 'not-applicable', description: 'failed: twice' },
    { kind: 'text', text: 'Task olc-01234567 · accepted' },
  ])
})

test('a finding keeps its own standing, whatever its statement imitates', () => {
  const statement = 'passed: all [decision, supported]'
  const line = lineOf({
    id: 'olf-0123456789abcdef',
    statement,
    claimKind: 'diagnosis',
    epistemicState: 'refuted',
    lifecycleState: 'current',
    applicability: 'unknown',
  })
  expect(readReply('findings', `Refuted ${line}`)).toEqual([
    {
      kind: 'finding',
      lead: 'Refuted',
      id: 'olf-01234567',
      statement,
      standing: ['diagnosis', 'refuted', 'applicability unknown'],
    },
  ])
})

test('a diff is set apart, and anything else stays as it is', () => {
  const diff = '--- a/AGENTS.md\n+++ b/AGENTS.md\n@@ -0,0 +1 @@\n+- A rule'
  expect(
    readReply('findings', `It is proposed.\n${diff}\nTo approve: …`).map(({ kind, text }) => [kind, text]),
  ).toEqual([
    ['text', 'It is proposed.'],
    ['diff', diff],
    ['text', 'To approve: …'],
  ])
  const json = JSON.stringify({ status: 'failed', reasons: ['passed: no'] }, null, 2)
  expect(readReply('outcome', json)).toEqual([{ kind: 'text', text: json }])
})
