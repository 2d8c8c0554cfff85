import type { Clause, Entries } from '../catalogue.ts'

const ignoreIt = (path: string): string =>
  `If no test needs ${path}, list it under \`ignore\` in .dsh/outcome.yml, and open a new task`

/** Why a workspace or one of its files cannot be read. */
export const workspace = {
  'workspace-none': () => 'the task has no workspace',
  'workspace-missing': () => 'the workspace folder does not exist',
  'workspace-too-many-files': ({ limit, path }: { limit: number; path: string }) =>
    `the workspace has more than ${limit} files that are untracked or changed. ${ignoreIt(path)}`,
  'workspace-too-large': ({ mebibytes, path }: { mebibytes: number; path: string }) =>
    `the workspace's untracked and changed files exceed ${mebibytes} MiB at ${path}. ${ignoreIt(path)}`,
  'workspace-too-slow': ({ seconds }: { seconds: number }) => `reading the workspace took more than ${seconds} s`,
  'workspace-cancelled': () => 'reading the workspace was cancelled',

  'file-fault': ({ file, line, fault }: { file: string; line?: number; fault: Clause }) =>
    `${file}${line === undefined ? '' : `:${line}`}: ${fault}`,
  'file-not-regular': () => 'it is not a file',
  'file-too-large': ({ kibibytes }: { kibibytes: number }) => `it is larger than ${kibibytes} KiB`,
  'file-too-deep': ({ depth }: { depth: number }) => `it is nested more than ${depth} deep`,
  'file-not-unicode': () => 'it is not UTF-8 text. Save it as UTF-8',
  'file-misnamed': ({ name }: { name: string }) => `the project file must be named ${name}`,
  'yaml-invalid': ({ message, wideSpace }: { message: string; wideSpace: boolean }) =>
    `${message}${wideSpace ? '. A ":" or "-" is followed by a no-break or wide space; type a plain one' : ''}`,
  'setting-unknown': ({ key }: { key: string }) =>
    `unknown key "${key}"${/\s/.test(key) ? '; put a command that holds ": " in quotes' : ''}`,
  /** `issue` is zod's code, and `expected` the type or the bound that it names. */
  'setting-invalid': ({ name, message }: { name?: string; message: string; issue: string; expected?: string }) =>
    `${name ? `${name}: ` : ''}${message}`,
} satisfies Entries
