// JUnit XML fixes no meaning for `classname` and `name`. Each producer's are turned into the id that its own output gives.
import { causeOf } from './cause.ts'
import { outputCause } from './ctest.ts'
import { byTitle, errorCause, fileInStack, firstParagraph, inFile, linesIn, unloadedFile } from './javascript.ts'
import { exceptionCause, jvmResult } from './jvm.ts'
import { orUnloadedFile } from './node-test.ts'
import { phpCause } from './phpunit.ts'
import { causeInTraceback, pytestCause } from './pytest.ts'
import { exceptionIn } from './python.ts'
import type { PrintedResult, Status } from './result.ts'
import { nextestBinary, panicCause, rustResult } from './rust.ts'

export interface TestCase {
  status: Status
  attributes: Record<string, string | undefined>
  name: string
  classname: string
  /** The names of the elements around it, from the root. */
  suites: string[]
  /** Of its failure. */
  message: string
  text: string
  output: string
}

type Producer = (test: TestCase) => PrintedResult

const pytest: Producer = ({ classname, name, status, message, text }) => {
  // A file that did not load has only a name.
  const parts = (classname || name).split('.')
  const firstClass = parts.findLastIndex((part) => !/^[A-Z]/.test(part)) + 1
  const module = parts.findLastIndex((part) => /^test_|_test$|^tests$/.test(part))
  const length = classname ? Math.max(firstClass, module + 1, 1) : parts.length
  const file = `${parts.slice(0, length).join('/')}.py`
  const cause = causeInTraceback(linesIn(text)) ?? pytestCause(linesIn(message)[0])
  if (!classname) return { id: file, file, status, cause, didNotLoad: status === 'failed' }
  return { id: [file, ...parts.slice(length), name].join('::'), file, status, cause }
}

const vitest: Producer = ({ classname, name, status, text }) => {
  const cause = errorCause(firstParagraph(linesIn(text.trim())))
  return name === classname && status === 'failed'
    ? unloadedFile(name, cause)
    : { ...inFile(classname, name, status), cause }
}

const jest: Producer = ({ attributes, name, status, text }) => ({
  ...byTitle(name.trim(), status),
  file: attributes.file ?? fileInStack(linesIn(text)),
  cause: errorCause(linesIn(text)),
})

const mocha: Producer = (test) => {
  const { classname, name, text } = test
  // mocha-junit-reporter has the full title in `name`, and the built-in reporter prints the message before the stack.
  const title = name.endsWith(classname) ? name : `${classname} ${name}`
  return jest({ ...test, name: title, text: text.slice(Math.max(0, text.search(/^\w*Error\b/m))) })
}

const node: Producer = ({ attributes, suites, name, status, message, text }) =>
  orUnloadedFile({
    ...byTitle([...suites.slice(1), name].join(' > '), status),
    file: attributes.file,
    cause: errorCause(linesIn(text.split(/^ {2}cause: /m)[1] ?? message).map((line) => line.replace(/^'(.*)'$/, '$1'))),
  })

const bun: Producer = ({ attributes, suites: [, file = '', ...suites], name, status, message }) => ({
  ...inFile(attributes.file ?? file, [...suites, name].join(' > '), status),
  cause: errorCause(linesIn(message)),
})

const nextest: Producer = ({ classname, name, status, text }) => ({
  ...rustResult(name, status, nextestBinary(classname)),
  cause: panicCause(linesIn(text)),
})

const phpunit: Producer = ({ attributes, name, status, text }) => ({
  id: `${attributes.class}::${name}`,
  file: attributes.file,
  status,
  cause: phpCause(linesIn(text).slice(1)),
})

const rspec: Producer = ({ attributes: { file = '' }, name, status, message }) => ({
  ...inFile(file.replace(/^\.\//, ''), name, status),
  cause: causeOf(message),
})

/** Surefire's form, which most other producers copy. */
const byClass: Producer = ({ classname, name, status, message, text, output }) => {
  if (classname === '' || classname === name)
    return { id: name, status, cause: causeOf(message) ?? outputCause(linesIn(text || output)) }
  const id = name.startsWith(`${classname}.`) ? name : `${classname}.${name}`
  if (text.includes('Traceback (most recent call last):') || /(?:^|\.)test_\w+\.[A-Z]/.test(classname))
    return { id, status, cause: exceptionIn(linesIn(text)), origin: { kind: 'python', dotted: id } }
  if (classname.includes('/')) return { id, status, origin: { kind: 'go', importPath: classname, test: name } }
  return {
    ...jvmResult(classname, id.slice(classname.length + 1), status),
    cause: exceptionCause(linesIn(text || message)),
  }
}

const BY_SUITE = new Map<string, Producer>([
  ['pytest', pytest],
  ['pytest tests', pytest],
  ['vitest tests', vitest],
  ['jest tests', jest],
  ['Mocha Tests', mocha],
  ['bun test', bun],
  ['nextest-run', nextest],
  ['rspec', rspec],
])

function producerOf({ suites: [root = '', first = ''], attributes, classname, name }: TestCase): Producer {
  const named = BY_SUITE.get(root) ?? (first === 'pytest' ? pytest : undefined)
  if (named) return named
  if (classname === 'test') return node
  if (attributes.class !== undefined) return phpunit
  return classname === name && attributes.status === undefined ? jest : byClass
}

export function junitResult(test: TestCase): PrintedResult {
  const result = producerOf(test)(test)
  return { ...result, name: test.name, cause: test.status === 'failed' ? result.cause : undefined }
}
