import { buildCriterion } from '../../domain/build-criterion.ts'
import { criterionInputSchema } from '../../domain/criterion-input.ts'
import type { Criterion } from '../../domain/criterion.ts'
import { invalidInput, messageOf, parseInput } from '../../domain/errors.ts'
import { INPUT_LIMITS } from '../../domain/limits.ts'
import { listed } from '../../domain/wording.ts'
import { readSmallText } from '../../workspace/project-files.ts'
import type { Arguments, Call } from '../verb.ts'

function parseJson(text: string, what: string): unknown {
  try {
    return JSON.parse(text)
  } catch (error) {
    throw invalidInput(`${what} is not JSON: ${messageOf(error)}`)
  }
}

async function readSchema(path: string, call: Call): Promise<unknown> {
  const text = readSmallText(await call.resolvePath(path), INPUT_LIMITS.projectFileBytes)
  if (text === undefined)
    throw invalidInput(`${path} is missing, unreadable or larger than ${INPUT_LIMITS.projectFileBytes / 1024} KiB.`)
  return parseJson(text, path)
}

interface Form {
  /** Any of these options chooses the form. */
  options: string[]
  /** What else it takes; `COMMAND` is the command line. */
  takes?: string[]
  specification(args: Arguments, command: string | undefined, call: Call): unknown
}

const plainCommand: Form = {
  options: ['expect'],
  takes: ['COMMAND'],
  specification: (args, command) => ({
    kind: 'command-exit',
    command: command ?? '',
    expectExitCode: args.count('expect'),
  }),
}

const FORMS: Form[] = [
  plainCommand,
  {
    options: ['min-passed', 'max-failed', 'report'],
    takes: ['COMMAND'],
    specification: (args, command) => ({
      kind: 'test-report',
      minPassed: args.count('min-passed'),
      maxFailed: args.count('max-failed'),
      command,
      reportPath: args.value('report'),
    }),
  },
  {
    options: ['max-errors', 'max-warnings'],
    takes: ['COMMAND'],
    specification: (args, command) => ({
      kind: 'diagnostic-count',
      command: command ?? '',
      maxErrors: args.count('max-errors'),
      maxWarnings: args.count('max-warnings'),
    }),
  },
  { options: ['exists'], specification: (args) => ({ kind: 'file-exists', path: args.value('exists') }) },
  { options: ['absent'], specification: (args) => ({ kind: 'file-absent', path: args.value('absent') }) },
  {
    options: ['sha256'],
    takes: ['file'],
    specification: (args) => ({ kind: 'file-digest', path: args.value('file') ?? '', digest: args.value('sha256') }),
  },
  {
    options: ['schema'],
    takes: ['file'],
    specification: async (args, _, call) => ({
      kind: 'json-schema',
      path: args.value('file') ?? '',
      schema: await readSchema(args.value('schema') ?? '', call),
    }),
  },
  {
    options: ['allow', 'forbid'],
    specification: (args) => ({
      kind: 'git-scope',
      allowedPrefixes: args.values('allow'),
      forbiddenPrefixes: args.values('forbid'),
    }),
  },
  { options: ['manual'], specification: (args) => ({ kind: 'manual', prompt: args.value('manual') }) },
  {
    options: ['verifier'],
    takes: ['params'],
    specification: (args) => ({
      kind: 'custom',
      providerId: args.value('verifier'),
      params: parseJson(args.value('params') ?? '{}', '--params'),
    }),
  },
]

/** The criterion that a `check` line states. */
export async function criterionFrom(args: Arguments, command: string | undefined, call: Call): Promise<Criterion> {
  const [form = plainCommand, ...others] = FORMS.filter(({ options }) => options.some(args.flag))
  const given = (some: Form[]): string =>
    listed(
      some.flatMap(({ options }) => options.filter(args.flag)).map((name) => `--${name}`),
      10,
    )
  if (others.length > 0)
    throw invalidInput(`${given([form, ...others])} belong to different kinds of check. Add one at a time.`)
  if (command !== undefined && !form.takes?.includes('COMMAND'))
    throw invalidInput(`${given([form])} takes no command. Put a value with spaces in quotes.`)
  if (args.flag('file') && !form.takes?.includes('file'))
    throw invalidInput('--file goes with --sha256 or --schema. To require a file, use --exists.')
  if (args.flag('params') && !form.takes?.includes('params')) throw invalidInput('--params goes with --verifier.')

  const maxAge = args.count('max-age')
  return buildCriterion(
    parseInput(
      criterionInputSchema,
      {
        description: args.value('description'),
        severity: args.flag('warning') ? 'warning' : 'blocking',
        specification: await form.specification(args, command, call),
        freshness: maxAge === undefined ? {} : { maxAgeMs: maxAge * 1000 },
      },
      'the check',
    ),
    'person',
  )
}
