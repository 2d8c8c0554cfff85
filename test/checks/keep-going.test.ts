import { expect, test } from 'vitest'
import { toTheEnd } from '../../src/checks/runs/keep-going.ts'
import { assess } from './project.ts'
import { cargo, gradle, maven } from './trees.ts'

test.each([
  ['cargo test --workspace', cargo, 'cargo test --no-fail-fast --workspace'],
  ['./mvnw test', maven, './mvnw -fae test'],
  ['./gradlew test', gradle, './gradlew --continue test'],
])('%s goes on past a failure, and is still the check', (check, tree, expected) => {
  expect(toTheEnd(check)).toBe(expected)
  expect(toTheEnd(expected)).toBe(expected)
  expect(assess(expected, {}, { tree, check })).toMatchObject({ narrowed: undefined })
})

test('a line that only names such a tool stays as it is', () => {
  expect(toTheEnd('cd gradle && npm test')).toBe('cd gradle && npm test')
})
