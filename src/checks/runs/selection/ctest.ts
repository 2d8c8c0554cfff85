import { baseName, folderOf, foldersAbove, inFolder } from '../../../domain/paths.ts'
import type { Project } from '../../shell/context.ts'
import { sourcesNamedIn } from '../../tasks/cmake.ts'
import { type Chooser, fromRoot, ownerFinder, textOf, under, valuesOf } from './choice.ts'

/** The sources are then not listed in the file itself. */
const FINDS_SOURCES = /GLOB|aux_source_directory|include\s*\([^)]*\.cmake/i

/** What is left of a test file's name where a list holds `cart` for `test_cart.c`. */
const subjectOf = (file: string): string => baseName(file).replace(/^tests?[_-]|(?:[_.-]?(?:unit)?tests?)?\.\w+$/gi, '')

/** CMake builds a file only if a CMakeLists.txt at or above it names it, or a test beside it includes it. */
function unbuiltAmong(siblings: readonly string[], project: Project): string[] {
  const lists = foldersAbove(siblings[0]!).flatMap(
    (folder) => textOf(project, inFolder(folder, 'CMakeLists.txt')) ?? [],
  )
  const [nearest] = lists
  if (nearest === undefined || FINDS_SOURCES.test(nearest)) return []
  const unlisted = siblings.filter((file) => !lists.some((text) => text.includes(subjectOf(file))))
  // Where none is named, they are found in a way that we do not know.
  if (unlisted.length === 0 || unlisted.length === siblings.length) return []
  const texts = siblings.map((file) => textOf(project, file) ?? '')
  return unlisted.filter((file) => !texts.some((text) => text.includes(`${baseName(file)}"`)))
}

/** CTest runs in a build folder, whose cache says which sources it tests. */
export const chooseCtest: Chooser = ({ options, project, folder, candidates }) => {
  const moved = valuesOf(options, /^(?:--test-dir|--preset|-C|--build-config)$/)
  const build = fromRoot(project, folder, valuesOf(options, /^--test-dir$/).values[0] ?? '.')
  const top = ownerFinder(project, 'CMakeCache.txt')(build)
  const source = sourcesNamedIn(textOf(project, inFolder(top ?? build, 'CMakeCache.txt')))
  const assumed = build.startsWith('..') ? build : ''
  const own = under(source === undefined ? assumed : fromRoot(project, '', source), candidates)
  const compiled = own.filter((file) => /\.(?:c|cc|cpp|cxx|cu|f90)$/i.test(file))
  const unbuilt = new Set([...Map.groupBy(compiled, folderOf).values()].flatMap((each) => unbuiltAmong(each, project)))
  const files = compiled.filter((file) => !unbuilt.has(file))
  // Below the top of the build, only that folder's tests run.
  const isBelowTop = top !== undefined && top !== build
  return {
    whole: !isBelowTop,
    files: isBelowTop ? [] : files,
    partOf: isBelowTop ? files : [],
    by: [],
    understood: moved.options,
  }
}
