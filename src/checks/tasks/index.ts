import type { TaskResolver } from '../shell/context.ts'
import { resolveCmake } from './cmake.ts'
import { noteDriver } from './driver.ts'
import { resolveJust } from './just.ts'
import { resolveMake } from './make.ts'
import { resolveMise } from './mise.ts'
import { resolvePackageScript, resolveTaskRunner } from './package-scripts.ts'
import { resolveRake } from './rake.ts'
import { resolveShellScript } from './shell-script.ts'

export const TASK_RESOLVERS: readonly TaskResolver[] = [
  resolvePackageScript,
  resolveTaskRunner,
  resolveCmake,
  resolveMake,
  resolveJust,
  resolveMise,
  resolveRake,
  resolveShellScript,
  noteDriver,
]
