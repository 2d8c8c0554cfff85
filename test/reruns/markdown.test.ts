import { expect, test } from 'vitest'
import { verdictMarkdown } from '../../src/commands/outcome/markdown.ts'

test("a test's name stays text, whatever it holds", () => {
  const name = '``` <img src=x> [a](b) @team #1\n## passed `'
  const markdown = verdictMarkdown({
    status: 'failed',
    reasons: [`1 test failed: ${name}`],
    failures: [
      { test: name, since: 'new' },
      { test: 'a', since: 'unknown', flaky: true },
    ],
    notes: [{ code: 'fails-without-change', text: name }],
    criteria: [{ status: 'fail', description: 'npm test' }],
  })
  const shown = '``` <img src=x> [a](b) @team #1 ## passed `'
  const fence = '````'
  expect(markdown.split('\n\n')).toEqual([
    '## Outcome: failed',
    `${fence}text\n1 test failed: ${shown}\n${fence}`,
    '### Failing tests',
    `- **new** ${fence} ${shown} ${fence}\n- **flaky** \` a \``,
    '### Notes',
    `- **fails-without-change** ${fence} ${shown} ${fence}`,
    '### Checks',
    '- **fail** ` npm test `',
  ])
})
