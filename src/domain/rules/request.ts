// Whether the person asked for a failing test to be fixed. Then it is no excuse that it failed before.
import type { TestResult } from '../test-run.ts'

const TESTS = String.raw`(?:tests?|specs?|test (?:suite|cases?)|suite|ci)`
const RED = String.raw`(?:failing|failed|broken|red|flaky)`
const ASKS_FOR_GREEN = new RegExp(
  [
    String.raw`\b${RED} (?:[\w-]+ ){0,2}${TESTS}\b`,
    String.raw`\b${TESTS} (?:(?:is|are|keeps?|still|now|started|currently) )*(?:${RED}|fails?|failures?)\b`,
    String.raw`\b${TESTS} (?:do|does|is|are)(?: not|n't) pass`,
    String.raw`\b(?:fix|repair) (?:(?:the|all|our|my|these|those|this|unit) )*${TESTS}\b`,
    String.raw`\b(?:make|get|turn) (?!sure)(?:[\w\`-]+ ){0,3}${TESTS}\`? (?:to )?(?:pass|passing|green)\b`,
    '(?:失败|未通过|不通过|没通过|挂掉|报错|变红)的?.{0,6}(?:测试|用例|单测)',
    '(?:测试|用例|单测|CI).{0,4}(?:失败|未通过|不通过|没通过|没过|不过|挂了|报错)',
    '(?:修复|修好|修一下).{0,6}(?:测试|用例|单测)',
    '(?:让|使).{0,8}(?:测试|用例|单测).{0,4}通过',
  ].join('|'),
  'i',
)
/** "Ignore the failing tests" and "if the tests fail" ask for nothing. */
const DISCLAIMS =
  /\b(?:ignore|never ?mind|unrelated|pre-?existing|leave|don't (?:worry|fix)|do not fix|if)\b|忽略|不用管|不要管|如果/i
/** Names that say nothing without their folder or class. */
const COMMONPLACE = /^(?:tests?|specs?|index|main|lib|mod|works|init)$/i

/** A long request says at its top what it wants. Further down, "run the failing tests" is advice on how to work. */
const OPENING_CHARACTERS = 400
const ABOUT_FAILING = /\b(?:fail|broke|error|red\b|fix|pass)|失败|报错|修|通过/i

const sentencesOf = (text: string): string[] =>
  text.split(/[.!?;]\s|[\n。！？；]/).filter((sentence) => !DISCLAIMS.test(sentence))

const openingOf = (message: string): string[] => sentencesOf(message.slice(0, OPENING_CHARACTERS))

export const asksForGreenTests = (message: string): boolean =>
  openingOf(message).some((sentence) => ASKS_FOR_GREEN.test(sentence))

const ABOUT_TESTS = /test|spec\b|suite|\bci\b|fail|测试|用例|单测|失败/i
const ASKS_FOR_CHANGE = /\b(?:fix|add|change|implement|make|remove|update|write|refactor|rename)\b|修|改|加|实现/i

/** It asks about the code, and not about its tests. What follows the last question asks for no change. */
export function isQuestionAboutCode(message: string): boolean {
  const afterQuestion = /[?？](?!\w)([^?？]*)$/.exec(message)?.[1]
  return afterQuestion !== undefined && !ASKS_FOR_CHANGE.test(afterQuestion) && !ABOUT_TESTS.test(message)
}

function mentions(request: string, name: string): boolean {
  for (let at = request.indexOf(name); at >= 0; at = request.indexOf(name, at + 1)) {
    if (!/\w/.test(request[at - 1] ?? '') && !/\w/.test(request[at + name.length] ?? '')) return true
  }
  return false
}

function namesOfTest({ id, didNotLoad }: TestResult): string[] {
  // Its id is a path, in which `tests` is a folder and no test.
  if (didNotLoad) return [id]
  const title = id.split(/::| > /).at(-1) ?? id
  const identifier = /(?:^|[./])(test\w+)(?:[[/ (]|$)/i.exec(title)?.[1]
  // A title of one plain word, such as "parse", is in many requests that do not mean the test.
  const isDistinct = /[\s_]|[a-z][A-Z]|\p{Script=Han}/u.test(title)
  const quoted = ['"', "'", '`'].map((quote) => `${quote}${title}${quote}`)
  return [id, `${title} test`, ...quoted, ...(identifier ? [identifier] : []), ...(isDistinct ? [title] : [])]
}

function namesOfFile({ file }: Pick<TestResult, 'file'>): string[] {
  if (file === undefined) return []
  const name = file.split('/').at(-1) ?? file
  const stem = name.replace(/\.\w+$/, '')
  if (COMMONPLACE.test(stem)) return [file]
  return /test|spec/i.test(stem) ? [file, name, stem] : [file, name]
}

/** The test itself counts anywhere in the message. Its file does in the opening, or where there is talk of failing. */
export function namesTest(message: string, test: TestResult): boolean {
  const text = message.replaceAll('\\', '/')
  const sentences = sentencesOf(text)
  const aboutFiles = [...openingOf(text), ...sentences.filter((sentence) => ABOUT_FAILING.test(sentence))]
  const isIn = (some: readonly string[]) => (name: string) => some.some((sentence) => mentions(sentence, name))
  return namesOfTest(test).some(isIn(sentences)) || namesOfFile(test).some(isIn(aboutFiles))
}

/** The test files of which the opening says that they fail, or are to pass. */
export function filesToFix(message: string, files: readonly string[]): string[] {
  const sentences = openingOf(message.replaceAll('\\', '/')).filter((sentence) => ABOUT_FAILING.test(sentence))
  const isNamed = (name: string): boolean => sentences.some((sentence) => mentions(sentence, name))
  const byPath = files.filter(isNamed)
  return byPath.length > 0 ? byPath : files.filter((file) => namesOfFile({ file }).some(isNamed))
}
