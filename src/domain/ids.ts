import { hash } from 'node:crypto'
import stableStringify from 'fast-json-stable-stringify'
import * as z from 'zod/mini'

const opaque = z.string().check(z.minLength(1))
export const contractIdSchema = opaque.brand<'ContractId'>()
export const criterionIdSchema = opaque.brand<'CriterionId'>()
export const evidenceIdSchema = opaque.brand<'EvidenceId'>()
export const runIdSchema = opaque.brand<'VerificationRunId'>()
export const exportIdSchema = opaque.brand<'ExportId'>()

export type ContractId = z.infer<typeof contractIdSchema>
export type CriterionId = z.infer<typeof criterionIdSchema>
export type EvidenceId = z.infer<typeof evidenceIdSchema>
export type RunId = z.infer<typeof runIdSchema>
export type ExportId = z.infer<typeof exportIdSchema>

export const sha256 = (content: string | Uint8Array): string => hash('sha256', content)

/** The same for equal values, whatever their key order. */
export const digestOf = (value: unknown): string => sha256(stableStringify(value))

const shortDigest = (parts: unknown[]): string => digestOf(parts).slice(0, 16)

export const contractIdOf = (sessionId: string, seed: unknown): ContractId =>
  `olc-${shortDigest([sessionId, seed])}` as ContractId
export const criterionIdOf = (content: unknown): CriterionId => `olcr-${shortDigest([content])}` as CriterionId
export const runIdOf = (contractId: ContractId, seed: unknown): RunId =>
  `olr-${shortDigest([contractId, seed])}` as RunId
export const exportIdOf = (contractId: ContractId, seed: unknown): ExportId =>
  `olx-${shortDigest([contractId, seed])}` as ExportId

/** A fact that names its origin is identified by it, so that a result seen live and again in the log is one row. */
export function evidenceIdOf(
  contractId: ContractId,
  criterionId: CriterionId | undefined,
  fact: { kind: string; origin?: unknown },
): EvidenceId {
  return `ole-${digestOf([contractId, criterionId ?? '', fact.origin ?? fact])}` as EvidenceId
}

/** The part of an id that people read and type. */
export const shortId = (id: string): string => id.replace(/^([a-z]+-[0-9a-f]{8})[0-9a-f]+$/, '$1')
