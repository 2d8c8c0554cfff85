// Which files a tool call reads or edits, as far as its arguments say. A wrong guess names a file that no finding cites.
import { resolve } from 'node:path'
import { shellCallOf } from '../host/tool-kinds.ts'

const FILE_TOOLS = new Set(['read', 'edit', 'write', 'str_replace_editor', 'lsp'])
const SEARCH_TOOLS = new Set(['grep', 'glob', 'apply_patch'])
/** A word with a dot or a slash, or a name such as Makefile. */
const PATH = /(?<![^\s'"=<>])(?:[\p{L}\p{N}_@.\\/-]*[./\\][\p{L}\p{N}_@.\\/-]+|[A-Z]\w+file)(?![^\s'";|&)])/gu
const PATCHED = /^\*\*\* Update File: (.+)$/gm
const READ = { characters: 2_000, paths: 20 }

export const looksAtWorkspace = (tool: string, args: unknown): boolean =>
  FILE_TOOLS.has(tool) || SEARCH_TOOLS.has(tool) || shellCallOf(tool, args) !== undefined

export function filesTouchedBy(tool: string, args: unknown, cwd: string): string[] {
  if (!looksAtWorkspace(tool, args)) return []
  const shell = shellCallOf(tool, args)
  if (shell) {
    const line = shell.command.slice(0, READ.characters)
    const folder = resolve(cwd, shell.workdir ?? '', /^cd ["']?([^\s"';&]+)/.exec(line)?.[1] ?? '')
    return (line.match(PATH) ?? []).slice(0, READ.paths).map((path) => resolve(folder, path))
  }
  const fields = (args ?? {}) as Record<string, unknown>
  const patched =
    tool === 'apply_patch' ? [...Object.values(fields).join('\n').matchAll(PATCHED)].map(([, path]) => path) : []
  return [fields.file_path, fields.path, ...patched].flatMap((path) =>
    typeof path === 'string' ? resolve(cwd, path) : [],
  )
}
