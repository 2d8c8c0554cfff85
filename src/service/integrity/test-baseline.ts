import { join } from 'node:path'
import { setImmediate as yieldToHost } from 'node:timers/promises'
import * as z from 'zod'
import type { Criterion } from '../../domain/criterion.ts'
import { sha256, type ContractId } from '../../domain/ids.ts'
import { bearsOnTests } from '../../integrity/roles.ts'
import { fileTestsSchema, type FileTests } from '../../integrity/schema.ts'
import type { Attachment } from '../../persistence/attachments.ts'
import { projectFiles, readSmallText } from '../../workspace/project-files.ts'
import { isInGit, listFiles, type Snapshot } from '../../workspace/snapshot.ts'
import { jsonAttachment, readJsonAttachment } from '../attachments.ts'
import type { Ledger } from '../ledger.ts'
import { checksOf, type Check } from '../check-commands.ts'

const definitionsSchema = z.array(z.object({ file: z.string(), name: z.string(), hash: z.string() }))
/** The scripts and recipes that a check resolves through, as hashes. */
export type Definitions = z.infer<typeof definitionsSchema>
const uncommittedTestsSchema = z.record(z.string(), fileTestsSchema)

export interface ResolvedCheck {
  runners: string[]
  lines: string[]
  definitions: Definitions
}

export async function resolveCheckNow({ command }: Check, root: string): Promise<ResolvedCheck> {
  if (command === undefined) return { runners: [], lines: [], definitions: [] }
  const { resolveCheck } = await import('../../checks/resolve.ts')
  const { runners, definitions } = resolveCheck(command, root, projectFiles())
  return {
    runners,
    lines: [command, ...definitions.map(({ text }) => text)],
    definitions: definitions.map(({ file, name, text }) => ({
      file,
      name,
      hash: sha256(text.replaceAll(/[ \t]*\r?\n/g, '\n').trim()),
    })),
  }
}

export async function definitionAttachments(criteria: readonly Criterion[], root: string): Promise<Attachment[]> {
  if (!root) return []
  return Promise.all(
    (await checksOf(criteria, root)).map(async (check) =>
      jsonAttachment(`definitions:${check.criterion.id}`, (await resolveCheckNow(check, root)).definitions),
    ),
  )
}

export const storedDefinitions = (
  ledger: Ledger,
  id: ContractId,
  criterion: Criterion,
): Promise<Definitions | undefined> => readJsonAttachment(ledger, id, `definitions:${criterion.id}`, definitionsSchema)

export async function describeOnDisk(root: string, path: string): Promise<FileTests | undefined> {
  const { describeFile } = await import('../../integrity/describe.ts')
  await yieldToHost()
  const text = readSmallText(join(root, path))
  return text === undefined ? undefined : describeFile(path, text)
}

/** Git keeps the text of what is committed or staged, so only the other test files must be read before the agent starts. */
export async function testsAttachment(root: string, snapshot: Snapshot): Promise<Attachment> {
  const tests: Record<string, FileTests | undefined> = {}
  for (const { path } of listFiles(snapshot)) {
    if (bearsOnTests(path) && !isInGit(snapshot, path)) tests[path] = await describeOnDisk(root, path)
  }
  return jsonAttachment(`tests:${snapshot.fingerprint}`, tests)
}

export const storedTests = (
  ledger: Ledger,
  id: ContractId,
  fingerprint: string,
): Promise<Record<string, FileTests> | undefined> =>
  readJsonAttachment(ledger, id, `tests:${fingerprint}`, uncommittedTestsSchema)
