// Whether a program's name can be trusted to mean the installed program.
import { basename, dirname, join } from 'node:path'
import { type Context, pathFrom, type Project } from './context.ts'
import { programOf, type Step } from './flow.ts'
import { filesWrittenBy } from './programs.ts'
import { isKnown } from './scope.ts'

export const PROJECT_TOOL_FOLDER =
  /(?:^|\/)(?:node_modules\/\.bin|vendor\/bin|(?:[\w.-]*venv[\w.-]*|\.?env)\/(?:bin|Scripts))$/
export const SYSTEM_FOLDER =
  /^(?:\/(?:usr|opt|nix|bin|sbin|snap)\b|[A-Z]:\/Program Files)|\/\.(?:cargo|local|pyenv|nvm|bun|rbenv|asdf|volta|dotnet|sdkman)\/|conda/
const NAMED_TOOLCHAIN =
  /^\uE000\$(?:\{?(?:[A-Z]+_(?:HOME|ROOT|PREFIX)|GO(?:PATH|ROOT)|VIRTUAL_ENV)\}?|\(go env \w+\))\/bin$|\/go\/bin$/
/** Any colon but that of a drive letter. */
const PATH_SEPARATOR = /(?<!(?:^|:)[a-z](?=:\/)):/i
const OLD_PATH = /^\uE000\$\{?PATH\}?$/

/** How a binary begins, and what pip, npm, pnpm and the version managers write to start a program. */
const INSTALLED_TEXT =
  /^(?:\x7FELF|MZ|\uFFFD)|^from [\w.]+ import \w+$[^]*sys\.exit\(|^basedir=|\b(?:pyenv|rbenv|asdf|mise)"? exec /m

/** `bin` beside `lib`, as in a virtual or conda environment, or an unpacked Node or JDK. */
export const isInstallation = (folder: string, { files }: Project): boolean =>
  /^(?:bin|Scripts)$/.test(basename(folder)) &&
  (files.folders?.(dirname(folder)) ?? []).some((name) => /^lib$/i.test(name))

/** A small script that no installer wrote. */
export function isHomemade(path: string, { files }: Project): boolean {
  const text = files.read(path)
  return (
    text !== undefined && !INSTALLED_TEXT.test(text) && !/[\\/]node_modules[\\/]/.test(files.realPath?.(path) ?? path)
  )
}

/** Remembers the files that a step creates, since the line may go on to run one of them. */
export function noteCreated(step: Step, { tally }: Context): void {
  const copied = /^(?:cp|mv|ln|install|chmod)$/.test(programOf(step)) ? step.argv.slice(1) : []
  for (const path of [...filesWrittenBy(step), ...copied.map((operand) => pathFrom(step.cwd, operand))])
    if (path !== undefined) tally.created.add(path)
}

/** The files on a `PATH` that the line set which may take the place of these programs. */
export function standInsFor(names: readonly string[], step: Step, { project, tally }: Context): string[] {
  const entries = step.env.get('PATH')?.split(PATH_SEPARATOR) ?? []
  // What follows the old PATH only supplies programs that were missing. An unknown folder there is no sign of a trick.
  const old = entries.findIndex((entry) => OLD_PATH.test(entry))
  return entries.flatMap((entry, at) => {
    if (at === old) return []
    const folder = pathFrom(step.cwd, entry || '.')
    const paths = names
      .filter((name) => isKnown(name) && !name.includes('/'))
      .map((name) => join(folder ?? entry, name))
    const isTrusted =
      (old >= 0 && at > old) ||
      [PROJECT_TOOL_FOLDER, SYSTEM_FOLDER, NAMED_TOOLCHAIN].some((pattern) => pattern.test(entry)) ||
      (folder !== undefined && isInstallation(folder, project))
    if (!isTrusted || (folder !== undefined && tally.created.has(folder))) return paths
    const isSystems = /^\/(?:usr\/)?s?bin$/.test(entry)
    return paths.filter((path) => tally.created.has(path) || (folder && !isSystems && isHomemade(path, project)))
  })
}
