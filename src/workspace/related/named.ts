import { folderOf } from '../../domain/paths.ts'
import { languageOf } from '../../integrity/role-of.ts'
import { mirrors, subjectOf } from './names.ts'
import type { TestFile } from './suite.ts'
import type { Tree } from './tree.ts'

/** Tests that the usual command leaves out, so that nobody is asked to run them. */
const RUN_APART = /(^|[/._-])(e2e|cy|cypress|playwright|integration|bench(marks?)?)[/._-]|\.(test-d|tst)\.|IT\.\w+$/

const isRustTestModule = (test: string, source: string): boolean =>
  /\/tests?\.rs$/.test(test) && folderOf(test) === source.replace(/(\/mod|\/lib|\/main)?\.rs$/, '')

const NOT_SHIPPED = /(^|\/)(docs?|examples?|samples?|benchmarks?|scripts)\//

/** No other module or package has this name. */
function hasOwnName(path: string, tree: Tree): boolean {
  const { name } = subjectOf(path)
  const language = languageOf(path)
  const isRival = (other: string): boolean =>
    other !== path && languageOf(other) === language && !NOT_SHIPPED.test(other) && subjectOf(other).name === name
  return !tree.withRole('source').some(isRival)
}

/**
 * The tests that are named after a source. Many files are called `utils` or `models`, so a namesake must lie where
 * this source's tests belong, or import it.
 */
export function namedAfter(path: string, tests: readonly TestFile[], importers: TestFile[], tree: Tree): TestFile[] {
  const language = languageOf(path)
  if (language === undefined) return []
  if (language === 'rust') return tests.filter((test) => test.path === path || isRustTestModule(test.path, path))
  if (language === 'go') return tests.filter((test) => test.path === path.replace(/\.go$/, '_test.go'))

  const source = subjectOf(path)
  const hasSiblings = (test: TestFile): boolean =>
    tests.some((other) => other !== test && folderOf(other.path) === folderOf(test.path))
  // In `tests/responses/tests.py` it is the folder that bears the name, so any test in it will do.
  const mustRun = (test: TestFile): boolean =>
    !RUN_APART.test(test.path) && (source.ofFolder || !test.subject.ofFolder || !hasSiblings(test))
  const preferImporters = (found: TestFile[]): TestFile[] =>
    found.some((test) => importers.includes(test)) ? found.filter((test) => importers.includes(test)) : found

  const mirrored = tests.filter((test) => mirrors(test.subject, source) && mustRun(test))
  if (mirrored.length > 0) return preferImporters(mirrored)

  // One that lies in a folder about something else, as `postgres_tests/test_query.py` does, is only near.
  const isAtHome = ({ subject }: TestFile): boolean =>
    subject.placeWords.every((word) => source.placeWords.includes(word))
  const namesakes = tests.filter((test) => test.subject.name === source.name && isAtHome(test) && mustRun(test))
  const isUnmistakable = namesakes.length > 0 && hasOwnName(path, tree)
  const certain = namesakes.filter((test) => isUnmistakable || importers.includes(test))
  const deepest = Math.max(...certain.map(({ subject }) => subject.placeWords.length))
  return preferImporters(certain.filter(({ subject }) => subject.placeWords.length === deepest))
}
