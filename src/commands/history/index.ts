import type { Verb } from '../verb.ts'

// Only the grammar is loaded with every command. Each verb's code loads when it runs.

const PERIOD = { since: 'value', until: 'value' } as const
const SELECTION = {
  all: 'flag',
  status: 'values',
  disposition: 'values',
  ...PERIOD,
  'training-candidates': 'flag',
} as const
const APPROVAL = { ...SELECTION, show: 'value', approve: 'value', out: 'value' } as const
const FILTERS = `--all is every project. Its filters: --status passed,failed,inconclusive,not-run; --disposition accepted,rejected,revised,abandoned,none;
--since DATE and --until DATE (such as 2026-01-31, in UTC, both included); --training-candidates.`

export const historyVerbs: Verb[] = [
  {
    name: 'export',
    usage: '[ID… | --all [FILTERS]] [--show N] [--out FILE [--approve DIGEST] [--overwrite]]',
    summary: 'Preview an export, and write it once you approve',
    details: `Without --out it only shows what would be written. With --out it asks, unless --approve gives the preview's digest.\n${FILTERS}`,
    options: { ...APPROVAL, overwrite: 'flag' },
    words: [0, Infinity],
    run: async (args, call) => (await import('./export.ts')).runExport(args, call),
  },
  {
    name: 'exports',
    usage: '[ID]',
    summary: 'List the approved exports and contributions',
    words: [0, 1],
    run: async (args, call) => (await import('./export.ts')).runExports(args, call),
  },
  {
    name: 'validate',
    usage: 'FILE',
    summary: 'Check an export file against its schema',
    words: [1, 1],
    run: async (args, call) => (await import('./validate.ts')).runValidate(args, call),
  },
  {
    name: 'export-contract',
    usage: '[ID] [--out FILE [--overwrite]]',
    summary: "Show a task's goal and criteria as a contract file, or write one",
    options: { out: 'value', overwrite: 'flag' },
    words: [0, 1],
    run: async (args, call) => (await import('./contract-files.ts')).runExportContract(args, call),
  },
  {
    name: 'import',
    usage: 'FILE',
    summary: 'Open a task from a contract file',
    details: 'Whatever the gate, its commands run only when you ask, with `verify --run`.',
    words: [1, 1],
    personOnly: true,
    run: async (args, call) => (await import('./contract-files.ts')).runImport(args, call),
  },
  {
    name: 'contribute',
    usage: 'preview [TASKS] | approve [DIGEST] [TASKS] --out FOLDER | revoke FOLDER [--yes]',
    summary: 'Write a dataset with a record of consent, or revoke one',
    details: `Off until contribution.enabled is set. Nothing is uploaded. --summary-only gives counts and sums instead of records.\nTASKS is ids, or --all. ${FILTERS}`,
    options: { ...APPROVAL, 'summary-only': 'flag', yes: 'flag' },
    words: [0, Infinity],
    run: async (args, call) => (await import('./contribute.ts')).runContribute(args, call),
  },
  {
    name: 'report',
    usage: '[--since DATE] [--until DATE] [--html [FILE]] [--overwrite]',
    summary: 'Verdicts, decisions and cost by project, model and week',
    details: '--html gives one self-contained page with charts, in FILE or on standard output.',
    options: { ...PERIOD, all: 'flag', html: 'flag', out: 'value', overwrite: 'flag' },
    words: [0, 1],
    run: async (args, call) => (await import('./report.ts')).runReport(args, call),
  },
  {
    name: 'backfill',
    usage: '',
    summary: 'Build tasks from the sessions that predate the install',
    details: 'It needs the host. From a terminal: dsh --profile headless "/outcome backfill"',
    run: async (_args, call) => (await import('./backfill.ts')).runBackfill(call),
  },
  {
    name: 'delete',
    usage: 'ID… | --all [FILTERS] [--yes]',
    summary: 'Delete tasks with their evidence; session logs stay',
    details: `It asks first, unless --yes is given.\n${FILTERS}`,
    options: { ...SELECTION, yes: 'flag' },
    words: [0, Infinity],
    personOnly: true,
    run: async (args, call) => (await import('./delete.ts')).runDelete(args, call),
  },
]
