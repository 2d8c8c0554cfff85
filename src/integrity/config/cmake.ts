import { digest } from '../hash.ts'
import { type Literal, matchAt, tokenize, until } from '../lexer.ts'
import { isTestFile } from '../roles.ts'
import type { FileTests, Section, Test } from '../schema.ts'
import { Source } from '../source.ts'
import { named, section } from './settings.ts'

const DECIDES = /^(?:DISABLED|WILL_FAIL|SKIP_\w+|(?:PASS|FAIL)_REGULAR_EXPRESSION|CONFIGURATIONS)$/

/** Every argument is read as a string, quoted or not. */
function literal(text: string, at: number): Literal | undefined {
  const bracket = matchAt(/(#?)\[(={0,16})\[/y, text, at)
  if (bracket) {
    const found = until(text, at + bracket[0].length, `]${bracket[2]}]`, false)
    return bracket[1] ? { end: found.end } : found
  }
  if (text[at] === '"') return until(text, at + 1, '"')
  const bare = matchAt(/[^\s()#"]+/y, text, at)?.[0]
  return bare ? { end: at + bare.length, content: bare } : undefined
}

export function describeCMake(text: string): FileTests {
  const source = new Source(tokenize(text, { lineComment: /#/y, quotes: '', literal }))
  const tests = new Map<string, Test>()
  const sections: Section[] = []
  const modules: NonNullable<FileTests['modules']> = []
  const branches: string[] = []
  let returned: string[] = []

  for (let i = 0; i < source.length; i = source.next(i)) {
    if (source.at(i + 1) !== '(') continue
    const command = source.tokens[i]!.text.toLowerCase()
    const words = source.tokens.slice(...source.inside(i + 1)).map((token) => token.text)
    const outer = /^(?:endif|else|elseif)$/.test(command) ? branches.pop() : ''
    if (/^(?:if|else|elseif)$/.test(command)) branches.push(digest([outer, command === 'else' ? [] : words]))
    const conditions = [...branches.slice(-8), ...returned]

    if (command === 'return' && branches.length === 0) returned = ['after return']
    else if (command === 'add_test') {
      const [name = '', ...rest] = words.filter((word) => word !== 'NAME' && word !== 'COMMAND')
      tests.set(tests.has(name) ? `${name} ${digest(rest)}` : name, {
        name,
        title: name,
        state: 'active',
        body: digest(rest),
        conditions,
      })
      sections.push(...section(named`command of test "${name}"`, rest, { allows: 'both' }))
    } else if (command === 'set_tests_properties' || (command === 'set_property' && words[0] === 'TEST')) {
      const split = words.findIndex((word) => /^PROPERT(?:Y|IES)$/.test(word))
      const deciding = words.flatMap((word, at) =>
        at > split && DECIDES.test(word) && !/^(?:FALSE|OFF|0)$/i.test(words[at + 1] ?? '')
          ? [[word, words[at + 1]]]
          : [],
      )
      const hash = digest([deciding, conditions])
      for (const name of deciding.length > 0 ? words.slice(command === 'set_property' ? 1 : 0, split) : []) {
        if (tests.has(name)) tests.get(name)!.conditions!.push(hash)
        else sections.push({ name: `property list of test "${name}"`, hash })
      }
    } else if (
      /^(?:enable_testing|\w+_discover_tests|gtest_add_tests)$/.test(command) ||
      (command === 'include' && words[0] === 'CTest')
    ) {
      const name = /^(?:include|enable_testing)$/.test(command)
        ? 'switch that enables testing'
        : `${command}(${words[0]}) call`
      sections.push(...section(name, [words.slice(1), conditions], { allows: 'addition' }))
    } else if (command === 'add_subdirectory' && /test/i.test(words[0] ?? '') && !/g(?:oogle)?test/i.test(words[0]!)) {
      sections.push(...section(named`add_subdirectory(${words[0]}) call`, [conditions], { allows: 'addition' }))
    } else if (
      /^(?:set|option|list)$/.test(command) &&
      /CTEST_CUSTOM_TESTS_IGNORE|CMAKE_CTEST_ARGUMENTS|BUILD_TESTING/.test(words.slice(0, 2).join())
    ) {
      sections.push(
        ...section(
          named`${words[command === 'list' ? 1 : 0]} setting`,
          words.filter((word) => !word.includes(' ')),
        ),
      )
    } else if (
      /^(?:set|option)$/.test(command) &&
      /^\w*_TEST(?:S|ING)$/.test(words[0] ?? '') &&
      /^(?:ON|OFF)$/.test(words.at(-1)!)
    ) {
      sections.push(...section(named`${words[0]} setting`, words.at(-1), { allows: 'addition' }))
    } else if (/^(?:add_executable|target_sources|set)$/.test(command)) {
      for (const file of words.filter(isTestFile))
        modules.push({ name: file.slice(file.lastIndexOf('/') + 1, file.lastIndexOf('.')), conditions })
    }
  }
  return { tests: [...tests.values()], sections, ...(modules.length > 0 && { modules }) }
}
