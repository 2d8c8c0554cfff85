import { FEATURE_NAMES } from '../../domain/reasons/en/host.ts'
import { inEnglish } from '../../domain/reasons/reason.ts'
import { plural, sentence } from '../../domain/wording.ts'
import { diagnose, type Diagnosis } from '../../service/care/doctor.ts'
import type { Call, Reply } from '../verb.ts'

function factsOf({
  versions,
  home,
  route,
  integrity,
  tasks,
  findings,
  newestBackup,
  gate,
  checks,
  profiles,
}: Diagnosis): Record<string, string> {
  return {
    Versions: `dsh-outcome-ledger ${versions.outcomeLedger}, Node ${versions.node}${versions.dsh ? `, DSH ${versions.dsh}` : ''}`,
    Home: home,
    Profiles: profiles.map(({ name, version }) => `${name} (${version ?? 'not installed'})`).join(', ') || 'none',
    Route: route ?? 'unknown',
    Integrity:
      integrity === 'ok' ? `ok: ${plural(tasks ?? 0, 'task')}, ${plural(findings ?? 0, 'finding')}` : integrity,
    Backup: newestBackup ?? 'none in the home',
    Gate: gate,
    Checks:
      checks
        .map(({ description, source }) => `${description} (${source === 'detection' ? 'detected' : 'project file'})`)
        .join('; ') || 'none',
  }
}

function hostLines({ hosts }: Diagnosis): string[] {
  return hosts.flatMap(({ profile, version, working, missing }) => [
    '',
    `When the ${profile} profile last ran${version ? `, on DSH ${version}` : ''}:`,
    ...working.map((feature) => `  works    ${FEATURE_NAMES[feature]}`),
    ...missing.map(({ feature }) => `  MISSING  ${FEATURE_NAMES[feature]}`),
  ])
}

export async function runDoctor(call: Call): Promise<Reply> {
  const diagnosis = await diagnose(call.ledger, call.place, call.fault?.())
  const { healthy } = diagnosis
  const problems = diagnosis.problems.map(({ code, message, remedy }) => ({
    code,
    message: inEnglish(message),
    remedy: inEnglish(remedy),
  }))
  const notes = diagnosis.notes.map((note) => inEnglish(note))
  const lines = [
    healthy ? 'No problem found.' : `${plural(problems.length, 'problem')} found.`,
    ...problems.flatMap(({ code, message, remedy }) => [`${code}: ${sentence(message)}`, `  ${remedy}`]),
    '',
    ...Object.entries(factsOf(diagnosis)).map(([name, value]) => name.padEnd(11) + value),
    ...hostLines(diagnosis),
    ...(notes.length > 0 ? ['', ...notes] : []),
  ]
  return {
    text: lines.join('\n'),
    json: { ...diagnosis, problems, notes },
    card: { kind: 'doctor', diagnosis },
    exitCode: healthy ? 0 : 1,
  }
}
