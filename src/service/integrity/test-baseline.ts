import { join } from 'node:path'
import * as z from 'zod/mini'
import type { Criterion } from '../../domain/criterion.ts'
import { sha256, type ContractId } from '../../domain/ids.ts'
import { bearsOnTests } from '../../integrity/roles.ts'
import type { FileTests } from '../../integrity/schema.ts'
import type { Attachment } from '../../persistence/attachments.ts'
import { readStartFile } from '../../persistence/start-files.ts'
import { projectFiles, readSmallText } from '../../workspace/project-files.ts'
import { hashOf, isInGit, listFiles, type Snapshot } from '../../workspace/snapshot.ts'
import { jsonAttachment, readJsonAttachment } from '../attachments.ts'
import type { Ledger } from '../ledger.ts'
import { checksOf, type Check } from '../check-commands.ts'

const definitionsSchema = z.array(z.object({ file: z.string(), name: z.string(), hash: z.string() }))
/** The scripts and recipes that a check resolves through, as hashes. */
export type Definitions = z.infer<typeof definitionsSchema>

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

/**
 * Git keeps the text of what is committed or staged, and the start store that of most other files.
 * Only a test file that neither will give back must be described before the agent starts.
 */
export async function testsAttachment(
  root: string,
  snapshot: Snapshot,
  start?: { home: string; id: ContractId },
): Promise<Attachment> {
  const files: { path: string; text: string }[] = []
  for (const { path } of listFiles(snapshot)) {
    if (!bearsOnTests(path) || isInGit(snapshot, path)) continue
    const isKept = start && (await readStartFile(start.home, start.id, hashOf(snapshot, path)!))
    const text = isKept ? undefined : readSmallText(join(root, path))
    if (text !== undefined) files.push({ path, text })
  }
  const described =
    files.length > 0 ? await (await import('../../workspace/parsing/index.ts')).describeFiles(files) : []
  return jsonAttachment(
    `tests:${snapshot.fingerprint}`,
    Object.fromEntries(files.map(({ path }, index) => [path, described[index]])),
  )
}

export async function storedTests(
  ledger: Ledger,
  id: ContractId,
  fingerprint: string,
): Promise<Record<string, FileTests> | undefined> {
  const { fileTestsSchema } = await import('../../integrity/schema.ts')
  return readJsonAttachment(ledger, id, `tests:${fingerprint}`, z.record(z.string(), fileTestsSchema))
}
