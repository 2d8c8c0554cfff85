import { mkdtempSync, realpathSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'

const quantile = (values, share) => values.toSorted((a, b) => a - b)[Math.round((values.length - 1) * share)]
export const median = (values) => quantile(values, 0.5)

export async function timed(work) {
  const start = performance.now()
  await work()
  return performance.now() - start
}

/** Measures the contenders in turns, so that a busy moment hits them all. The first round only warms up. */
export async function inTurns(rounds, contenders) {
  const samples = Object.fromEntries(Object.keys(contenders).map((name) => [name, []]))
  for (let round = 0; round <= rounds; round++) {
    for (const [name, measure] of Object.entries(contenders)) {
      const sample = await measure()
      if (round > 0) samples[name].push(sample)
    }
  }
  return samples
}

function print(label, values, unit, digits, note) {
  const [middle, low, high] = [0.5, 0.25, 0.75].map((share) => quantile(values, share).toFixed(digits))
  console.log(`  ${label.padEnd(58)}${`${middle}${unit}`.padStart(9)}  (${low} to ${high})${note ? `  ${note}` : ''}`)
}

/** The median of the rounds' ratios, and their middle half. */
export const printRatio = (label, samples, base, note, digits = 2) =>
  print(
    label,
    samples.map((sample, round) => sample / base[round]),
    'x',
    digits,
    note,
  )
export const printAdded = (label, samples, base, unit, note) =>
  print(
    label,
    samples.map((sample, round) => sample - base[round]),
    unit,
    1,
    note,
  )

/** A folder that goes when the process ends. */
export function benchFolder() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'outcome-bench-')))
  process.on('exit', () => rmSync(folder, { recursive: true, force: true }))
  return folder
}
