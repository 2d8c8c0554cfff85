// Finds the file of a test that its runner names by a module, a package, a class or a title.
import { posix } from 'node:path'
import { CHECK_LIMITS } from '../../../domain/limits.ts'
import type { PrintedResult } from './result.ts'
import { onlyOne, type TestTree } from './test-tree.ts'

const depthOf = (file: string): number => file.split('/').length

/** The file that is nearer to the root than all the others. */
function shallowest(files: readonly string[]): string | undefined {
  const least = files.reduce((depth, file) => Math.min(depth, depthOf(file)), Infinity)
  return onlyOne(files.filter((file) => depthOf(file) === least))
}

function pythonFile(module: string, tree: TestTree): string | undefined {
  if (module === '__main__') return onlyOne(tree.operands.filter((operand) => operand.endsWith('.py')))
  const paths = [`${module}.py`, `${module}/__init__.py`]
  const direct = [...tree.operands.slice(0, 3), tree.cwd].flatMap((base) => paths.map((path) => posix.join(base, path)))
  // A driver puts a folder of its own on the module path.
  const ending = paths.flatMap((path) => tree.endingWith(path))
  return direct.find((file) => tree.has(file)) ?? shallowest(tree.selected(ending)) ?? shallowest(ending)
}

export function findPythonModule(dotted: string, tree: TestTree): { file: string; members: string[] } | undefined {
  const parts = dotted.split('.')
  // A class and its method are no files, though a folder may be named like a class.
  const longest =
    /\.[A-Z]\w*\.\w+$/.test(dotted) && tree.endingWith(`${parts.at(-1)}.py`).length === 0
      ? parts.length - 2
      : parts.length
  for (let length = longest; length > 0; length--) {
    const members = parts.slice(length)
    // Classes may nest, but a longer rest is a module that was not found.
    if (members.length > 2 && !/^[A-Z]/.test(members[0]!)) break
    const module = parts.slice(0, length).join('/')
    const file = tree.once(`python ${module}`, () => pythonFile(module, tree))
    if (file?.endsWith('__init__.py') && /^[a-z]/.test(members[0] ?? '')) break
    if (file !== undefined) return { file, members }
  }
  return undefined
}

function importPathOf(folder: string, tree: TestTree): string | undefined {
  return tree.once(`import path ${folder}`, () => {
    const module = /^module\s+"?([^\s"]+)/m.exec(tree.text(posix.join(folder, 'go.mod')) ?? '')?.[1]
    if (module !== undefined || folder === '.') return module
    const parent = importPathOf(posix.dirname(folder), tree)
    return parent && `${parent}/${posix.basename(folder)}`
  })
}

export function findGoTest(
  { importPath, test }: { importPath: string; test: string },
  tree: TestTree,
): string | undefined {
  const packages = tree.once('go packages', () =>
    Map.groupBy(
      tree.testFiles.filter((file) => file.endsWith('_test.go')),
      (file) => importPathOf(posix.dirname(file), tree),
    ),
  )
  const [name] = test.split('/')
  return tree.once(`go ${importPath} ${name}`, () =>
    packages.get(importPath)?.find((file) => tree.text(file)?.includes(`func ${name}(`)),
  )
}

/** Gradle prints a class without its package, which the file's path gives back. */
export function findJvmClass(className: string, tree: TestTree): { file: string; className: string } | undefined {
  const path = className.replace(/\$.*/, '').replaceAll('.', '/')
  const files = ['java', 'kt', 'groovy', 'scala'].flatMap((extension) => tree.endingWith(`${path}.${extension}`))
  const file = onlyOne(files) ?? onlyOne(tree.selected(files))
  if (file === undefined) return undefined
  const folder = /(?:^|\/)src\/\w+\/(?:java|kotlin|groovy|scala)\/(.+\/)/.exec(file)?.[1] ?? ''
  return { file, className: className.includes('.') ? className : folder.replaceAll('/', '.') + className }
}

const TITLE = /\b(?:it|test|specify|describe|suite)(?:\.\w+)*\(\s*(['"`])(.{1,300}?)\1/g

function filesByTitle(tree: TestTree): Map<string, Set<string>> {
  const found = new Map<string, Set<string>>()
  const scripts = tree.selected(tree.testFiles.filter((file) => /\.[cm]?[jt]sx?$/.test(file)))
  for (const file of scripts.slice(0, CHECK_LIMITS.filesSearchedForTitles)) {
    for (const [, , title = ''] of (tree.text(file) ?? '').matchAll(TITLE))
      found.set(title, (found.get(title) ?? new Set<string>()).add(file))
  }
  return found
}

/** A full title joins those of the suites and the test, so its end and its start are written in the test's file. */
export function findByTitle({ id, file, folder }: PrintedResult, tree: TestTree): string | undefined {
  const printed = file === undefined ? undefined : tree.pathOf(file, folder)
  if (printed !== undefined && tree.endingWith(printed).includes(printed)) return printed
  const titles = tree.once('titles', () => filesByTitle(tree))
  if (titles.size === 0) return undefined
  const spaces = [...id.matchAll(/ /g)].slice(0, 60).map(({ index }) => index)
  const filesWith = (parts: string[]): string[] => [...(parts.map((part) => titles.get(part)).find(Boolean) ?? [])]
  const ending = filesWith([id, ...spaces.map((at) => id.slice(at + 1))])
  const starting = filesWith(spaces.toReversed().map((at) => id.slice(0, at)))
  if (ending.length === 0) return onlyOne(starting)
  return onlyOne(ending) ?? onlyOne(ending.filter((candidate) => starting.includes(candidate)))
}
