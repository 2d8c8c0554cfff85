// Runners name a test from their own folder, or by a module or class. The ledger names it from the workspace root.
import type { TestResult } from '../../domain/test-run.ts'
import { type Place, TestTree } from './results/test-tree.ts'
import { failureIn } from './results/failure.ts'
import { findByTitle, findGoTest, findJvmClass, findPythonModule } from './results/find-file.ts'
import { findRustTest } from './results/find-rust.ts'
import { numbered, type Origin, type PrintedResult } from './results/result.ts'

export { failingIds } from './results/result.ts'

/** A test's file, and what takes the place of the start of its id. */
interface Move {
  file: string | undefined
  from: string
  to: string
}

function moveOfPython(dotted: string, printedFile: string | undefined, tree: TestTree): Move | undefined {
  const file = printedFile && tree.pathOf(printedFile)
  if (file) return { file, from: dotted, to: file }
  const found = findPythonModule(dotted, tree)
  return found && { file: found.file, from: dotted, to: [found.file, ...found.members].join('::') }
}

function moveByOrigin(result: PrintedResult, origin: Origin, tree: TestTree): Move | undefined {
  const prefixed = (file: string | undefined, separator: string): Move | undefined =>
    file === undefined ? undefined : { file, from: '', to: file + separator }
  switch (origin.kind) {
    case 'python':
      return moveOfPython(origin.dotted, result.file, tree)
    case 'go':
      return { file: findGoTest(origin, tree), from: '', to: '' }
    case 'jvm': {
      const found = findJvmClass(origin.className, tree)
      return found && { file: found.file, from: origin.className, to: found.className }
    }
    case 'rust':
      return prefixed(findRustTest(result.id, origin, tree), '::')
    case 'title':
      return prefixed(findByTitle(result, tree), ' > ')
  }
}

function moveOf(result: PrintedResult, tree: TestTree): Move | undefined {
  if (result.origin) return moveByOrigin(result, result.origin, tree)
  if (result.file === undefined) return undefined
  // pytest may fail to collect the root itself, whose path is empty.
  const file = tree.pathOf(result.file, result.folder) || undefined
  return { file, from: result.file, to: file ?? result.file }
}

function placed(result: PrintedResult, tree: TestTree): TestResult {
  const move = moveOf(result, tree)
  const moved = (id: string): string => (move && id.startsWith(move.from) ? move.to + id.slice(move.from.length) : id)
  const { id, status, cause, didNotLoad, subtestOf, printed } = result
  return {
    id: moved(id),
    status,
    ...(move?.file !== undefined && { file: move.file }),
    ...(cause !== undefined && { cause }),
    ...(status === 'failed' && printed && failureIn(printed, move?.file)),
    ...(didNotLoad && { didNotLoad }),
    ...(subtestOf !== undefined && { subtestOf: moved(subtestOf) }),
  }
}

/** The results of one run, with ids that no two tests share and that do not depend on where it ran. */
export function placeResults(results: readonly PrintedResult[], place: Place): TestResult[] {
  const tree = new TestTree(place)
  return numbered(results.map((result) => placed(result, tree)))
}
