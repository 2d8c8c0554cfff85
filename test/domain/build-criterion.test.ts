import { expect, test } from 'vitest'
import { buildCriterion, commandCheck, testIntegrityCriterion } from '../../src/domain/build-criterion.ts'
import { criterionInputSchema } from '../../src/domain/criterion-input.ts'

test("the ledger's own criteria are the same as when a person states them, and so have the same ids", () => {
  const stated = (specification) => criterionInputSchema.parse({ specification })
  expect(commandCheck(' npm test ')).toEqual(stated({ kind: 'command-exit', command: ' npm test ' }))
  expect(testIntegrityCriterion()).toEqual(
    buildCriterion(stated({ kind: 'custom', providerId: 'test-integrity' }), 'ledger'),
  )
})
