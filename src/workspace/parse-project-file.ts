import * as z from 'zod'
import { criterionInputSchema, type StatedCriterion } from '../domain/criterion-input.ts'
import { digestOf } from '../domain/ids.ts'
import { IGNORE_LIMITS, INPUT_LIMITS } from '../domain/limits.ts'
import { reason, type Reason } from '../domain/reasons/reason.ts'
import { PROJECT_FILE, type ProjectFile } from './project-file.ts'
import { isTooSlowToMatch } from './task-scope.ts'
import { fileFault, type YamlFile } from './yaml-file.ts'

const patternSchema = z
  .string()
  .trim()
  .min(1)
  .max(INPUT_LIMITS.textCharacters)
  .refine((pattern) => !isTooSlowToMatch(pattern), `a pattern may have at most ${IGNORE_LIMITS.globstars} "**"`)

const fileSchema = z.strictObject(
  {
    checks: z
      .array(z.unknown(), 'expected a list, with "- " before each check')
      .max(INPUT_LIMITS.criteriaPerTask, `a task may have at most ${INPUT_LIMITS.criteriaPerTask}`)
      .nullish(),
    ignore: z
      .array(patternSchema, 'expected a list, with "- " before each pattern')
      .max(IGNORE_LIMITS.patterns, `it may have at most ${IGNORE_LIMITS.patterns} patterns`)
      .nullish(),
  },
  { error: ({ code }) => (code === 'invalid_type' ? 'expected "checks:" and "ignore:"' : undefined) },
)

const OUTER_KEYS = new Set(['description', 'required', 'severity', 'freshness'])

function invalidValue(issue: z.core.$ZodIssue, path: PropertyKey[]): Reason {
  const { expected, maximum } = issue as { expected?: string; maximum?: number }
  return reason('setting-invalid', {
    name: path.findLast((step) => typeof step === 'string'),
    message: issue.message,
    issue: issue.code,
    expected: expected ?? maximum?.toString(),
  })
}

function parseAt<Schema extends z.ZodType>(
  yaml: YamlFile,
  schema: Schema,
  value: unknown,
  locate: (path: PropertyKey[]) => PropertyKey[],
): z.output<Schema> {
  const parsed = schema.safeParse(value)
  if (parsed.success) return parsed.data
  // A mistyped key also leaves a required one missing; the former is the cause.
  const issue =
    parsed.error.issues.find(({ code }) => code === 'unrecognized_keys') ?? (parsed.error.issues[0] as z.core.$ZodIssue)
  const unknownKey = issue.code === 'unrecognized_keys' ? issue.keys[0] : undefined
  const path = locate(unknownKey === undefined ? issue.path : [...issue.path, unknownKey])
  const fault = unknownKey === undefined ? invalidValue(issue, path) : reason('setting-unknown', { key: unknownKey })
  throw fileFault(PROJECT_FILE, fault, yaml.lineOf(path))
}

/** A check is a command line, a criterion as it is stored, or one with the fields of its specification beside `kind`. */
function parseCheck(yaml: YamlFile, entry: unknown, index: number): StatedCriterion {
  const at = ['checks', index]
  if (typeof entry !== 'object' || entry === null) {
    const specification = {
      kind: 'command-exit',
      command: typeof entry === 'string' || entry === null ? (entry ?? '') : yaml.sourceOf(at),
    }
    return parseAt(yaml, criterionInputSchema, { specification }, () => at)
  }
  if ('specification' in entry) {
    const { specification, kind } = entry as Record<string, unknown>
    const whole = typeof specification === 'object' ? { kind, ...specification } : specification
    return parseAt(yaml, criterionInputSchema, { ...entry, specification: whole }, (path) => [...at, ...path])
  }
  const fields = Object.entries(entry).map(
    ([key, value]) =>
      [key, key === 'command' || key === 'digest' ? (yaml.sourceOf([...at, key]) ?? value) : value] as const,
  )
  const outer = Object.fromEntries(fields.filter(([key]) => OUTER_KEYS.has(key)))
  const specification = { kind: 'command-exit', ...Object.fromEntries(fields.filter(([key]) => !OUTER_KEYS.has(key))) }
  return parseAt(yaml, criterionInputSchema, { ...outer, specification }, (path) => [
    ...at,
    ...path.filter((step) => step !== 'specification'),
  ])
}

/** A mistake throws `invalid-input`, with its line. */
export function parseProjectFile(yaml: YamlFile): ProjectFile {
  const file = parseAt(yaml, fileSchema, yaml.value ?? {}, (path) => path)
  const content = {
    checks: file.checks?.map((entry, index) => parseCheck(yaml, entry, index)),
    ignore: file.ignore ?? [],
  }
  return { ...content, digest: digestOf(content) }
}
