import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { describeCounts } from '../../src/checks/wording.ts'
import { inEnglish } from '../../src/domain/reasons/reason.ts'
import { COMMON } from '../../src/client/words/common.ts'
import { FINDINGS } from '../../src/client/words/findings.ts'
import { OUTCOME } from '../../src/client/words/outcome.ts'
import { explainIn } from '../../src/client/words/reasons.ts'
import { buildCriterion, commandCheck, criterionInputSchema } from '../../src/domain/criterion-input.ts'
import { judgeEvidence } from '../../src/domain/rules/judge-evidence.ts'
import { aggregate } from '../../src/domain/verdict.ts'

const check = buildCriterion(commandCheck('npm test'), 'detection')
const manual = buildCriterion(
  criterionInputSchema.parse({ specification: { kind: 'manual', prompt: '好看吗' } }),
  'person',
)
const run = (outcome, reason, more = {}) => ({
  id: outcome,
  criterionId: check.id,
  observedAt: 0,
  strength: 'strong',
  fact: {},
  workspaceState: { epoch: 0, fingerprint: 'then' },
  checkRun: { outcome, reason, startedBy: 'agent', ...more },
})
const noteOf = (evidence, changed = [], criterion = check) =>
  judgeEvidence(criterion, evidence, { now: 0, hasWorkspace: true, changedSince: () => changed }).note
const pass = run('pass', inEnglish(describeCounts({ passed: 4, skipped: 1 }, [])))
const fail = run('fail', inEnglish(describeCounts({ passed: 3, failed: 1 }, ['it changed after lunch'])))

// The sentences come from the service, so that a new wording there is noticed here.
test.each([
  [noteOf([pass]), '`npm test`：4 个测试通过，1 个跳过。'],
  [noteOf([fail]), '`npm test`：4 个测试中有 1 个失败（it changed after lunch）。请修复后重新运行。'],
  [noteOf([]), '`npm test` 尚未运行。请运行它。'],
  [
    noteOf([pass], ['a.js', 'b.js', 'c.js', 'd.js']),
    '`npm test` 通过之后，a.js, b.js 及另外 2 个文件发生了改动。请重新运行。',
  ],
  [noteOf([pass, fail]), '`npm test` 在同一份代码上既有通过也有失败。请找出不稳定的测试，或运行检查来裁定。'],
  [
    noteOf([run('unknown', 'it timed out', { errorCode: 'verification-timeout' })]),
    '`npm test` 没有结果（verification-timeout）：运行超时。',
  ],
  [
    noteOf([run('unknown', 'a cause without a pattern')]),
    '`npm test` 没有明确结果：a cause without a pattern。请单独重新运行。',
  ],
  [noteOf([], [], manual), '"好看吗" 等待人工决定。请接受或拒绝这项工作。'],
  [aggregate({ criteria: [] }, []).reasons[0], '没有可判定此任务的检查。'],
  [aggregate({ criteria: [] }, [], { idle: { code: 'nothing-done' } }).reasons[0], '没有任何改动，也没有运行过检查。'],
])('%s', (reason, chinese) => {
  expect(explainIn('zh', reason)).toBe(chinese)
})

test('English names the button instead of the command, and keeps the case of a file', () => {
  expect(explainIn('en', noteOf([pass, fail]))).toBe(
    '`npm test` both passed and failed on the same code. Find the flaky test, or run the checks to settle it.',
  )
  expect(explainIn('en', noteOf([pass], ['test']), { advice: false })).toBe('test changed after `npm test` passed.')
})

test('the name of a test comes through whatever it holds', () => {
  const parts = fc.constantFrom(
    '$1',
    '%2',
    '&1',
    '$&',
    ' passed',
    ' and ',
    ': ',
    '; ',
    '(',
    ')',
    '. Run it.',
    'constructor',
    '"',
    '甲',
  )
  fc.assert(
    fc.property(fc.array(parts, { minLength: 1, maxLength: 5 }), (some) => {
      const name = `x${some.join('')}x`
      expect(explainIn('zh', noteOf([run('fail', inEnglish(describeCounts({ failed: 1 }, [name])))]))).toContain(
        `（${name}）`,
      )
    }),
    { seed: 6, numRuns: 500 },
  )
})

test('both languages fill in the same values', () => {
  const valuesOf = (text) => new Set(text.match(/\{\w+\}/g))
  for (const [key, [english, chinese]] of Object.entries({ ...COMMON, ...OUTCOME, ...FINDINGS }))
    expect([key, valuesOf(chinese)]).toEqual([key, valuesOf(english)])
})
