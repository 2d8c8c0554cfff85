import type { Entries } from '../catalogue.ts'

/** What reruns in a scratch copy showed, or why they could not. */
export const reruns = {
  'copy-too-large': ({ files, mib }: { files: number; mib: number }) =>
    `the project, with what git ignores, has more than ${files} files or ${mib} MiB to copy`,
  'start-file-lost': ({ path }: { path: string }) => `${path} cannot be put back as it was at the start`,
} satisfies Entries
