import { join, resolve } from 'node:path'
import { reason } from '../../domain/reasons/reason.ts'
import { readerFor } from '../arguments.ts'
import type { Reader } from '../readers/reader.ts'
import { pathFrom, type Project, readText } from './context.ts'
import { programOf, type Step } from './flow.ts'

/** The absolute path of one of a step's words. A program that the workspace holds is named from its root. */
export const pathOfWord = (step: Step, at: number, { root }: Project): string | undefined =>
  at === 0 && programOf(step).startsWith('./') ? resolve(root, programOf(step)) : pathFrom(step.cwd, step.argv[at]!)

/** Many projects have a `runtests.py` or a `bin/test`, so the name alone does not say whose output is due. */
function isReadersDriver(path: string | undefined, { driver, clue }: Reader, project: Project): boolean {
  const text = path && readText(project, path)
  if (text !== undefined) return driver?.source.test(text) ?? false
  return clue !== undefined && project.output !== undefined && clue.test(project.output)
}

/** `python -m` looks in the current folder first. */
function noteShadowingModule(step: Step, { files }: Project): void {
  const name = programOf(step)
  const at = step.typed.indexOf('-m')
  const file = `${name}.py`
  if (at < 0 || step.typed[at + 1] !== name || files.read(join(step.cwd, file)) === undefined) return
  step.hollow = true
  step.doubt = reason('command-shadowed', { file, name })
}

/** Gives a step the reader of its tool, if it has one. */
export function recogniseTool(step: Step, project: Project): void {
  const reader = readerFor(step.argv)
  if (!reader) return
  const at = step.argv.findIndex((word) => reader.driver?.script.test(word))
  if (at >= 0) {
    const path = pathOfWord(step, at, project)
    if (!isReadersDriver(path, reader, project)) return
    // A test file that starts its own runner may change, as any test may.
    if (!reader.testFiles?.test(step.argv[at]!)) step.script = path
  }
  step.reader = reader
  noteShadowingModule(step, project)
}
