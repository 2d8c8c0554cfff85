import { describeConfig } from './config/index.ts'
import { shortHash } from './hash.ts'
import { cpp } from './languages/cpp.ts'
import { csharp } from './languages/csharp.ts'
import { go } from './languages/go.ts'
import { javascript } from './languages/javascript.ts'
import { jvm } from './languages/jvm.ts'
import { php } from './languages/php.ts'
import { python } from './languages/python.ts'
import { ruby } from './languages/ruby.ts'
import { rust } from './languages/rust.ts'
import { Outline, type Language } from './outline.ts'
import { isRunnerConfig } from './roles.ts'
import type { Aside, FileTests } from './schema.ts'
import { readStatements } from './statements.ts'
import { mentionsSuppression } from './suppressions.ts'
import { grammarOf, plainText, type Grammar } from './syntax/grammars.ts'
import { SyntaxTree, type Parse } from './syntax/tree.ts'

const LANGUAGES: Record<Grammar, Language> = {
  tsx: javascript,
  typescript: javascript,
  python,
  go,
  rust,
  cpp,
  ruby,
  php,
  java: jvm,
  kotlin: jvm,
  'c-sharp': csharp,
}

function errorsOf(file: SyntaxTree, { hasMacros }: Language): FileTests['errors'] {
  const { text, tokens } = file
  return file.errors.flatMap(({ start, end }) => {
    const line = file.lineAt(start)
    const erroneous = tokens.text(tokens.indexAt(start), tokens.indexAt(end), false)
    // What a macro confuses stays inside its statement, and hides no block.
    if (hasMacros && !/[{}]/.test(erroneous) && (end > start || start < text.trimEnd().length)) return []
    const lineEnd = text.indexOf('\n', end)
    const around = tokens.hash(
      tokens.indexAt(text.lastIndexOf('\n', start - 1) + 1),
      tokens.indexAt(lineEnd < 0 ? text.length : lineEnd),
    )
    return { hash: shortHash(around + erroneous), line }
  })
}

const MAY_BE_IMPORT = /\b(?:import|require|from|include|mock)\b[\s(]/

function asidesOf({ spans, comments, text }: SyntaxTree): Aside[] {
  const mayMislead = (aside: string): boolean => mentionsSuppression(aside) || MAY_BE_IMPORT.test(aside)
  return spans
    .filter(({ start, end }) => mayMislead(text.slice(start, end)))
    .map((span) => ({ start: span.start, end: span.end, isComment: comments.includes(span) }))
}

async function readTree(code: string, grammar: Grammar, parse: Parse): Promise<SyntaxTree> {
  const { kinds, repair } = LANGUAGES[grammar]
  // Some grammars need the last line to end.
  const text = code.endsWith('\n') ? code : `${code}\n`
  const file = new SyntaxTree(text, grammar, await parse(grammar, text), kinds)
  return repair && file.errors.length > 0
    ? new SyntaxTree(text, grammar, await parse(grammar, repair(text)), kinds)
    : file
}

/** The tests of a file, and what in it selects or runs tests: names and hashes, never code. */
export async function describeFile(path: string, saved: string, parse: Parse): Promise<FileTests> {
  const text = plainText(saved)
  const grammar = grammarOf(path)
  if (!grammar) return isRunnerConfig(path) ? describeConfig(path, text) : { tests: [], sections: [] }
  const language = LANGUAGES[grammar]
  const file = await readTree(text, grammar, parse)
  if (isRunnerConfig(path) && grammar !== 'python') return describeConfig(path, text, file.spans)

  const rules = language.rules(file, path)
  const outline = new Outline(file, rules)
  const beyond = rules.finish?.(outline)
  const tests = outline.tests()
  return {
    sections: [],
    ...beyond,
    tests: [...tests.values(), ...(beyond?.tests ?? [])],
    helpers: [...outline.helpers],
    skips: outline.skips,
    statements: readStatements(file, outline, [...tests.keys()]),
    errors: errorsOf(file, language),
    asides: asidesOf(file),
  }
}
