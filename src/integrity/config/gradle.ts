import type { Section } from '../schema.ts'
import { members, section } from './settings.ts'
import { Source } from './source.ts'

const TEST_TASK =
  /^(?:(?:tasks\.)?test|tasks\.(?:named|getByName|withType)(?:<Test>)?(?:\((?:test|Test(?:::class(?:\.java)?)?)[,)]|(?<=>)))(?:$|[.{(])?/
const HARMLESS =
  /^(?:useJUnitPlatform\(\)|useJUnit\(\)|useTestNG\(\))$|^(?:testLogging|maxHeapSize|minHeapSize|maxParallelForks|reports|finalizedBy)/

export function describeGradle(text: string): Section[] {
  const source = new Source(text)
  const statements: string[] = []
  const projects: string[] = []
  for (let i = 0; i < source.length; i++) {
    const word = source.at(i)
    if (source.at(i - 1) === '.' || !/^(?:include|test|tasks|gradle)$/.test(word)) continue
    const end = source.endOfLine(i)
    if (word === 'include' && source.parent(i) < 0)
      for (const token of source.tokens.slice(i, end))
        if (token.kind === 'string') projects.push(token.text.replace(/^:/, ''))
    if (!TEST_TASK.test(source.text(i, end)) && !source.text(i, end).includes('excludedTaskNames')) continue
    const block = source.find(i, end, (at) => source.at(at) === '{')
    if (block === end) statements.push(source.hash(i, end))
    for (let at = block + 1; block < end && at < source.partner(block); at = source.endOfLine(at)) {
      if (!HARMLESS.test(source.text(at, source.endOfLine(at)))) statements.push(source.hash(at, source.endOfLine(at)))
    }
    i = end - 1
  }
  return [...section('test block', statements), ...members('project', projects)]
}
