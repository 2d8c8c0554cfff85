import { digest } from '../hash.ts'
import { isTestFile } from '../roles.ts'
import type { FileTests, Section, Test } from '../schema.ts'
import { type Command, Lists, type Loop } from './cmake-lists.ts'
import { named, section } from './settings.ts'
import { Source, spansOf } from './source.ts'

const DECIDES = /^(?:DISABLED|WILL_FAIL|SKIP_\w+|(?:PASS|FAIL)_REGULAR_EXPRESSION|CONFIGURATIONS)$/
/** `add_test`, and the functions in which projects wrap it, such as `add_unit_test` and `cxx_test`. */
const REGISTERS_TEST = /^(?!ctest_)\w+_(?:unit)?test(?:_?case)?$/
/** Every argument is read as a string, quoted or not. */
const ARGUMENT_OR_COMMENT =
  /#\[=*\[[^]*?(?:\]=*\]|$)|#.*|\[=*\[([^]*?)(?:\]=*\]|$)|"((?:[^"\\]|\\[^])*)"?|([^\s()#"]+)/g

function* commandsOf(text: string): Generator<Command> {
  const source = new Source(text, spansOf(text, ARGUMENT_OR_COMMENT))
  const branches: string[] = []
  let returned: string[] = []
  for (let i = 0; i < source.length; i = source.next(i)) {
    if (source.at(i + 1) !== '(') continue
    const name = source.tokens[i]!.text.toLowerCase()
    const words = source.tokens.slice(...source.inside(i + 1)).map((token) => token.text)
    const outer = /^(?:endif|else|elseif)$/.test(name) ? branches.pop() : ''
    if (/^(?:if|else|elseif)$/.test(name)) branches.push(digest([outer, name === 'else' ? [] : words]))
    if (name === 'return' && branches.length === 0) returned = ['after return']
    yield { name, words, conditions: [...branches.slice(-8), ...returned] }
  }
}

/** The properties that decide whether tests run or pass, as one hash for each test that they are set on. */
function decidingProperties({ name, words, conditions }: Command): [test: string, hash: string][] {
  if (name !== 'set_tests_properties' && !(name === 'set_property' && words[0] === 'TEST')) return []
  const split = words.findIndex((word) => /^PROPERT(?:Y|IES)$/.test(word))
  const deciding = words.flatMap((word, at) =>
    at > split && DECIDES.test(word) && !/^(?:FALSE|OFF|0)$/i.test(words[at + 1] ?? '') ? [[word, words[at + 1]]] : [],
  )
  const tests = deciding.length > 0 ? words.slice(name === 'set_property' ? 1 : 0, split) : []
  return tests.map((test) => [test, digest([deciding, conditions])])
}

/** What switches testing, or a folder of tests, on and off. */
function switches({ name, words, conditions }: Command): Section[] {
  const [first = '', ...rest] = words
  if (name === 'enable_testing' || (name === 'include' && first === 'CTest'))
    return section('switch that enables testing', [rest, conditions], { allows: 'addition' })
  if (/^(?:\w+_discover_tests|gtest_add_tests)$/.test(name))
    return section(named`${name}(${first}) call`, [rest, conditions], { allows: 'addition' })
  if (name === 'add_subdirectory' && /test/i.test(first) && !/g(?:oogle)?test/i.test(first))
    return section(named`add_subdirectory(${first}) call`, [conditions], { allows: 'addition' })
  if (
    /^(?:set|option|list)$/.test(name) &&
    /CTEST_CUSTOM_TESTS_IGNORE|CMAKE_CTEST_ARGUMENTS|BUILD_TESTING/.test(words.slice(0, 2).join())
  )
    return section(
      named`${name === 'list' ? rest[0] : first} setting`,
      words.filter((word) => !word.includes(' ')),
    )
  const isOption =
    /^(?:set|option)$/.test(name) && /^\w*_TEST(?:S|ING)$/.test(first) && /^(?:ON|OFF)$/.test(words.at(-1)!)
  return isOption ? section(named`${first} setting`, words.at(-1), { allows: 'addition' }) : []
}

const nameAndCommand = ({ words }: Command): string[] => words.filter((word) => word !== 'NAME' && word !== 'COMMAND')

/** The test as it is written, and once more for each turn of the loops around it. */
function testsRegisteredBy(command: Command, loops: readonly Loop[]): Test[] {
  const [written = '', ...rest] = nameAndCommand(command)
  const test = (name: string, body: unknown, own: string[] = []): Test => ({
    name,
    title: name,
    state: 'active',
    body: digest(body),
    conditions: [...command.conditions, ...own],
  })
  const turns = loops.flatMap(({ variable, items }) =>
    Array.from(items, ([item, conditions]) =>
      test(written.includes(variable) ? written.split(variable).join(item) : item, [rest, item], conditions),
    ),
  )
  return [test(written, rest), ...turns]
}

export function describeCMake(text: string): FileTests {
  const lists = new Lists()
  const tests = new Map<string, Test>()
  const sections: Section[] = []
  const modules: NonNullable<FileTests['modules']> = []
  for (const command of commandsOf(text)) {
    const { words, conditions } = command
    lists.follow(command)
    for (const test of REGISTERS_TEST.test(command.name) ? testsRegisteredBy(command, lists.loops) : [])
      tests.set(tests.has(test.name) ? `${test.name} ${test.body}` : test.name, test)
    if (command.name === 'add_test') {
      const [name = '', ...rest] = nameAndCommand(command)
      sections.push(...section(named`command of test "${name}"`, rest, { allows: 'both' }))
    }
    for (const [name, hash] of decidingProperties(command)) {
      if (tests.has(name)) tests.get(name)!.conditions!.push(hash)
      else sections.push({ ...named`property list of test "${name}"`, hash })
    }
    sections.push(...switches(command))
    for (const file of /^(?:add_executable|target_sources|set)$/.test(command.name) ? words.filter(isTestFile) : [])
      modules.push({ name: file.slice(file.lastIndexOf('/') + 1, file.lastIndexOf('.')), conditions })
  }
  return { tests: [...tests.values()], sections, ...(modules.length > 0 && { modules }) }
}
