// Quality of search and recall on labelled sets. Usage: node bench/retrieval.mjs FOLDER [tuning]
// FOLDER has one folder a set, each with corpus.jsonl {id, title, text} and queries.jsonl {lang, query, relevant: [id]}.
// Each set's queries are split by a hash of their text. Work on the tuning half, and report the other, which is the default.
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { asksForCodeWork } from '../src/domain/findings/code-work.ts'
import { sha256 } from '../src/domain/ids.ts'
import { estimateTokens } from '../src/domain/findings/tokens.ts'
import { importFindings, listFindings, searchFindings } from '../src/service/findings/index.ts'
import { recallFindings } from '../src/service/findings/recall.ts'
import { openLedger } from '../src/service/ledger.ts'
import { childPrograms as programs } from '../src/workspace/child-programs.ts'

const [folder, half] = process.argv.slice(2)
if (!folder) throw new Error('Usage: node bench/retrieval.mjs FOLDER [tuning]')
const read = (...path) =>
  readFileSync(join(folder, ...path), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
const isInHalf = ({ query }) => (Number.parseInt(sha256(query).at(-1), 16) % 2 === 0) === (half === 'tuning')
const sets = readdirSync(folder)
  .filter((name) => existsSync(join(folder, name, 'corpus.jsonl')))
  .map((name) => ({ name, corpus: read(name, 'corpus.jsonl'), queries: read(name, 'queries.jsonl').filter(isInHalf) }))

let largestRecall = 0
async function recalled(caller, query) {
  const told = await recallFindings(caller, { prompts: [query], beginsWork: asksForCodeWork(query) })
  largestRecall = Math.max(largestRecall, estimateTokens(told?.text ?? ''))
  return told?.ids ?? []
}

/** A title becomes the statement and the text its details. Equal titles are one finding, so a label is followed through its title. */
async function withLedger(corpus, work) {
  const home = mkdtempSync(join(tmpdir(), 'outcome-bench-'))
  const caller = { ledger: await openLedger({ home }), place: { cwd: home, programs }, actor: { type: 'user' } }
  try {
    await importFindings(
      caller,
      corpus
        .map(({ title, text }) => JSON.stringify({ statement: title, details: text, claim_kind: 'observation' }))
        .join('\n'),
    )
    const statements = new Map()
    for (let offset = 0; offset !== null;) {
      const page = await listFindings(caller, { limit: 1000, offset })
      for (const { id, statement } of page.items) statements.set(id, statement)
      offset = page.next
    }
    const rankIn = (ids, { relevant }) =>
      ids.findIndex((id) =>
        corpus.some((each) => relevant.includes(each.id) && each.title.trim() === statements.get(id)),
      ) + 1
    return await work({
      searchRank: async (query) =>
        rankIn(
          (await searchFindings(caller, query.query, { limit: 10 })).items.map(({ id }) => id),
          query,
        ),
      recallsRight: async (query) => rankIn(await recalled(caller, query.query), query) > 0,
      recallsAny: async ({ query }) => (await recalled(caller, query)).length > 0,
    })
  } finally {
    caller.ledger.store.close()
    rmSync(home, { recursive: true })
  }
}

async function mean(items, score) {
  let total = 0
  for (const item of items) total += Number(await score(item))
  return Number((total / items.length).toFixed(3))
}

const search = []
const recall = []
for (const { name, corpus, queries } of sets) {
  const unrelated = sets.filter((other) => other.name !== name).flatMap((other) => other.queries)
  await withLedger(corpus, async ({ searchRank, recallsRight, recallsAny }) => {
    for (const [lang, asked] of Map.groupBy(queries, (query) => query.lang)) {
      const ranks = await Promise.all(asked.map(searchRank))
      search.push({
        set: `${name} ${lang}`,
        queries: asked.length,
        'hit@5': await mean(ranks, (rank) => rank > 0 && rank <= 5),
        'MRR@10': await mean(ranks, (rank) => rank && 1 / rank),
      })
    }
    recall.push({
      set: name,
      findings: corpus.length,
      queries: `${queries.length} related, ${unrelated.length} not`,
      'related: right finding': await mean(queries, recallsRight),
      'unrelated: any recall': await mean(unrelated, recallsAny),
    })
  })
  const alone = []
  for (const query of queries) {
    alone.push(
      await withLedger(
        corpus.filter(({ id }) => id === query.relevant[0]),
        async ({ recallsRight, recallsAny }) => [await recallsRight(query), await mean(unrelated, recallsAny)],
      ),
    )
  }
  recall.push({
    set: name,
    findings: 1,
    'related: right finding': await mean(alone, ([right]) => right),
    'unrelated: any recall': await mean(alone, ([, any]) => any),
  })
}
console.table(search)
console.table(recall)
console.log(`The largest recall has ${largestRecall} tokens.`)
