// Cargo names a test by its module path, and its binary in other lines, which `-q` and `tail` leave out.
import { posix } from 'node:path'
import { isUnder } from '../../../domain/paths.ts'
import { onlyOne, type TestTree } from './test-tree.ts'

interface Target {
  /** The package's name and the binary's, as Rust spells them. */
  crates: string[]
  /** The root file from the package's folder, and from the workspace root. */
  path: string
  file: string
}

const asCrate = (name: string): string => name.replaceAll('-', '_')

function packageFolders(folder: string, depth: number, tree: TestTree): string[] {
  const own = tree.text(posix.join(folder, 'Cargo.toml')) === undefined ? [] : [folder]
  const below = depth > 0 ? tree.folders(folder).filter((name) => !/^\.|^(?:target|src|node_modules)$/.test(name)) : []
  return [...own, ...below.flatMap((name) => packageFolders(posix.join(folder, name), depth - 1, tree))]
}

function targetsIn(folder: string, tree: TestTree): Target[] {
  const name = /^\[package\][^]*?^name\s*=\s*["']([\w-]+)/m.exec(tree.text(posix.join(folder, 'Cargo.toml')) ?? '')?.[1]
  if (name === undefined) return []
  const integration = tree.testFiles
    .filter((file) => isUnder(posix.join(folder, 'tests'), file))
    .map((file) => posix.relative(folder, file))
    .filter((path) => /^tests\/[^/]+(?:\/main)?\.rs$/.test(path))
  return ['src/lib.rs', 'src/main.rs', ...integration]
    .map((path) => ({
      crates: [name, /^tests\/([^/.]+)/.exec(path)?.[1] ?? name].map(asCrate),
      path,
      file: posix.join(folder, path),
    }))
    .filter(({ file }) => tree.has(file))
}

/** The file of the innermost module that has one. */
function moduleFile({ file: rootFile }: Target, modules: readonly string[], tree: TestTree): string {
  let file = rootFile
  let path = posix.dirname(rootFile)
  for (const module of modules) {
    if (!tree.text(file)?.includes(`mod ${module};`) && tree.text(file)?.includes(`mod ${module} {`)) break
    path = posix.join(path, module)
    file = [`${path}.rs`, `${path}/mod.rs`].find((candidate) => tree.has(candidate)) ?? file
  }
  return file
}

export function findRustTest(
  id: string,
  { crate, target }: { crate?: string | undefined; target?: string | undefined },
  tree: TestTree,
): string | undefined {
  const all = tree.once('rust targets', () =>
    [...new Set([...packageFolders('', 3, tree), tree.cwd])].flatMap((folder) => targetsIn(folder, tree)),
  )
  const candidates = all.filter(
    ({ crates, path }) =>
      (crate === undefined || crates.includes(asCrate(crate))) &&
      (target === undefined || path === target || path === target.replace(/\.rs$/, '/main.rs')),
  )
  const modules = id.split('::')
  const test = modules.pop()
  const files = [...new Set(candidates.map((candidate) => moduleFile(candidate, modules, tree)))]
  // A macro may have written the function.
  const defining = files.filter((file) => tree.text(file)?.includes(`fn ${test}(`))
  return onlyOne(defining) ?? onlyOne(tree.selected(defining)) ?? onlyOne(files)
}
