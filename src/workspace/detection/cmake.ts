import type { Folder } from './folder.ts'

const BUILD_FOLDER = /^(?:[\w.-]*build[\w.-]*|out|debug|release)$/i
const PLAIN_NAME = /^\w[\w.-]*$/
/** Presets configure as deep as `out/build/x64-debug`. */
const DEEPEST = 3

const isConfigured = (folder: Folder, path: string): boolean => folder.read(`${path}/CMakeCache.txt`) !== ''

function configuredBelow(folder: Folder, paths: readonly string[], depth = 1): string[] {
  const found = paths.filter((path) => isConfigured(folder, path))
  if (found.length > 0 || depth === DEEPEST) return found
  const inner = (path: string): string[] =>
    folder
      .folders(path)
      .filter((name) => PLAIN_NAME.test(name))
      .map((name) => `${path}/${name}`)
  return configuredBelow(folder, paths.flatMap(inner), depth + 1)
}

/** Only for a build folder that somebody has configured: the options that it takes cannot be guessed. */
export function cmakeCommand(folder: Folder): string | undefined {
  if (!folder.names.includes('CMakeLists.txt')) return undefined
  const candidates = folder.folders('.').filter((name) => BUILD_FOLDER.test(name) && PLAIN_NAME.test(name))
  const build = configuredBelow(folder, candidates)
    .sort()
    .find((path) => /^(?:add_test|subdirs|include)\(/m.test(folder.read(`${path}/CTestTestfile.cmake`)))
  if (build === undefined) return undefined
  // Visual Studio and Xcode keep several configurations in one folder, and CTest runs nothing unless it is told one.
  const hasSeveral = /^CMAKE_CONFIGURATION_TYPES:\w+=.*\bDebug\b/m.test(folder.read(`${build}/CMakeCache.txt`))
  const [toBuild, toTest] = hasSeveral ? [' --config Debug', ' -C Debug'] : ['', '']
  return `cmake --build ${build}${toBuild} && ctest --test-dir ${build}${toTest}`
}
