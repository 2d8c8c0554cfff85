import { lstatSync } from 'node:fs'
import { dirname, join } from 'node:path'
import type { StatedCriterion } from '../domain/criterion-input.ts'
import { reason } from '../domain/reasons/reason.ts'
import { confinePath } from './paths.ts'
import { fileFault, readYamlFile, type YamlFile } from './yaml-file.ts'

export const PROJECT_FILE = '.dsh/outcome.yml'

export interface ProjectFile {
  /** Undefined where the file leaves the checks to detection. */
  checks?: StatedCriterion[]
  ignore: string[]
  /** Of what it says, so that a comment changes nothing. */
  digest: string
}

/** Undefined without the file. A mistake in it throws `invalid-input`, with its line. */
export async function readProjectFile(root: string): Promise<ProjectFile | undefined> {
  // A link that leads nowhere is a fault, and not the lack of a file.
  if (!lstatSync(join(root, dirname(PROJECT_FILE)), { throwIfNoEntry: false })) return undefined
  const read = async (name: string): Promise<YamlFile | undefined> => readYamlFile(await confinePath(root, name), name)
  const yaml = await read(PROJECT_FILE)
  if (!yaml) {
    if (await read('.dsh/outcome.yaml'))
      throw fileFault('.dsh/outcome.yaml', reason('file-misnamed', { name: PROJECT_FILE }))
    return undefined
  }
  return (await import('./parse-project-file.ts')).parseProjectFile(yaml)
}
