import { join } from 'node:path'
import { readSmallText } from './project-files.ts'
import { findRepository } from './repository.ts'

/** The branch that is checked out, read without starting git. Undefined on a detached HEAD, and with reftable. */
export function branchAt(root: string): string | undefined {
  const repository = root ? findRepository(root) : undefined
  const name = repository && /^ref: refs\/heads\/(.+)/.exec(readSmallText(join(repository.gitDir, 'HEAD')) ?? '')?.[1]
  return name === '.invalid' ? undefined : name
}
