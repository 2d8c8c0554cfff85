// Scores the readers on labelled runs: node bench/checks-accuracy.mjs [FILE.jsonl…]
import { readRows, score } from '../test/checks/score.mjs'

const paths =
  process.argv.length > 2
    ? process.argv.slice(2)
    : [new URL('../test/checks/fixtures/runner-output.jsonl', import.meta.url)]
for (const [name, value] of Object.entries(score(paths.flatMap(readRows)))) {
  console.log(Array.isArray(value) ? [`${name}: ${value.length}`, ...value].join('\n  ') : `${name}: ${value}`)
}
