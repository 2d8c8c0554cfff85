// Tells statements that say the same in other words from statements that only look alike.
// Keeping two rewordings apart costs a few tokens. Taking two claims for one hides a claim, so any sign of a difference wins.
import { GLOSSARY } from './glossary.ts'
import { isUnspaced } from './terms.ts'
import { priorOf, stem } from './vocabulary.ts'

const setOf = (words: string): Set<string> => new Set(words.trim().split(/\s+/).map(stem))

/** They phrase a lesson, whatever it is about. */
const PHRASING = setOf(`
  need needed require required necessary mandatory essential important remember note reminder tip forget ensure make sure
  first prior beforehand ahead run running ran start execute use used using get keep try work always actually currently
  project repo repository depend rely expect available want command called pass succeed effect suite 需要 必须 记得 注意 务必 确保 运行 执行 启动 使用 依赖 项目 生效
`)
const NEGATIONS = setOf(
  'not no never avoid cannot instead rather 不 不要 不能 不用 不是 不得 不会 而不是 别 勿 禁止 没有 无需',
)
/** They turn round what their clause says of its subject. */
const FAILURES = setOf('fail failure break broken crash hang error ban banned forbid forbidden prohibited 失败 报错')
/** They negate a condition. With a negation or a failure they state a need: "fails without Redis" is "needs Redis". */
const CONDITIONS = setOf('without unless until otherwise or forget skip 否则 除非 不然')
const BEFORE = setOf('before prior ahead 之前 前')
const AFTER = setOf('after 之后 后')
const OPPOSITES = `enable disable|true false|allow forbid|add remove|include exclude|
  min max|minimum maximum|more less|above below|start stop|open close|read write|old new|first last|small large|
  increase decrease|required optional|开启 关闭|启用 禁用|允许 禁止`
  .split(/\|\s*/)
  .map((pair) => pair.split(' ').map(stem))

/** Shares of telling words in common. Where each has words of its own, they are likelier to be two claims. */
const LIKENESS = { oneSaysMore: 0.7, eachSaysMore: 0.78 }
/** With fewer telling words in common than this, one more word is a new claim. */
const LEAST_SHARED = 2.3
const TELLING = 0.7

export interface Claim {
  /** Every word in order, stemmed. */
  words: string[]
  weights: Map<string, number>
  /** Numbers, paths, flags and names, which no rewording changes. */
  literals: Set<string>
  /** For a word, whether the claim is for it or against it. */
  sides: Map<string, boolean>
  /** For a word of a claim about order, whether it comes late. */
  order: Map<string, boolean>
}

let synonyms: Map<string, string> | undefined
let segmenter: Intl.Segmenter | undefined

/** One spelling for each meaning of the glossary, in either language. */
function meaningOf(word: string): string {
  synonyms ??= new Map(
    GLOSSARY.flatMap((spellings) => {
      const usual = spellings.find((spelling) => !isUnspaced(spelling)) ?? ''
      return spellings.map((spelling) => [stem(spelling), stem(usual)] as const)
    }),
  )
  return synonyms.get(stem(word)) ?? stem(word)
}

function tokensOf(clause: string): string[] {
  const runs = clause.match(/\p{sc=Han}+|(?:--?|\.)?[^\P{L}\p{sc=Han}][\w./@+-]*|[<>=]*\d[\w.:/-]*|\p{L}+/gu) ?? []
  return runs.flatMap((run) => {
    if (!isUnspaced(run)) return run.replace(/[.:/-]+$/, '')
    segmenter ??= new Intl.Segmenter('zh', { granularity: 'word' })
    return [...segmenter.segment(run)].map(({ segment }) => segment)
  })
}

const isLiteral = (token: string, opensClause: boolean): boolean =>
  /\d|^-|-\w+-|[./_@]|.\p{Lu}/u.test(token) || (!opensClause && /^\p{Lu}/u.test(token))

function weightOf(token: string, literal: boolean): number {
  const word = token.toLowerCase()
  const isFrame = [PHRASING, NEGATIONS, CONDITIONS, FAILURES, BEFORE, AFTER].some((set) => set.has(stem(word)))
  if (isFrame || priorOf(word) === 0) return 0
  if (literal) return 1
  return isUnspaced(word) && word.length > 1 ? Math.min(1, priorOf(word) / TELLING) : priorOf(word)
}

/** "not npm" is against npm, and "uploads are broken" against uploads. */
function notePolarity(
  { weights, sides }: Claim,
  stems: readonly string[],
  meanings: readonly string[],
  statesNeed: boolean,
): void {
  const fails = stems.some((word) => FAILURES.has(word))
  let negated = false
  for (const [index, word] of meanings.entries()) {
    negated ||= NEGATIONS.has(stems[index] ?? '') || stems[index] === 'without'
    if ((weights.get(word) ?? 0) >= TELLING) sides.set(word, statesNeed || negated === fails)
  }
}

/** Two negatives, of which one is a condition, as in "never start it before migrating" or "it fails if Redis is not up". */
function isDoubleNegative(stems: readonly string[]): boolean {
  const has = (...sets: Set<string>[]): boolean => stems.some((word) => sets.some((set) => set.has(word)))
  const isConditional = stems.includes('if') || stems.includes('when') || stems.includes('如果')
  return (has(NEGATIONS, FAILURES) && has(CONDITIONS, BEFORE)) || (isConditional && has(NEGATIONS) && has(FAILURES))
}

/** In "migrate before starting the server" the server comes late. Chinese puts that part first. */
function noteOrder({ weights, order }: Claim, stems: readonly string[], meanings: readonly string[]): void {
  const at = stems.findIndex((word) => BEFORE.has(word) || AFTER.has(word))
  const marker = stems[at]
  if (marker === undefined) return
  const isNegated = stems.some((word) => NEGATIONS.has(word) || FAILURES.has(word))
  for (const [index, word] of meanings.entries()) {
    const isObject = isUnspaced(marker) ? index < at : index > at
    if (!isNegated && weights.has(word)) order.set(word, isObject === BEFORE.has(marker))
  }
}

export function claimOf(statement: string): Claim {
  const claim: Claim = { words: [], weights: new Map(), literals: new Set(), sides: new Map(), order: new Map() }
  const plain = statement
    .normalize('NFKC')
    .replaceAll(/n['’]t\b/gi, ' not')
    .replaceAll(/\b(?:wo|ca) not/gi, 'not')
  const statesNeed = isDoubleNegative(tokensOf(plain).map((token) => stem(token.toLowerCase())))
  for (const clause of plain.split(/[,;:.!?](?!\w)|[,;。()]| but | and | because /)) {
    const tokens = tokensOf(clause)
    const stems = tokens.map((token) => stem(token.toLowerCase()))
    const meanings = tokens.map((token) => meaningOf(token.toLowerCase()))
    for (const [index, token] of tokens.entries()) {
      const [word = '', literal] = [meanings[index], isLiteral(token, index === 0)]
      const weight = weightOf(token, literal)
      if (weight > 0) claim.weights.set(word, weight)
      if (weight > 0 && literal) claim.literals.add(word)
    }
    claim.words.push(...stems)
    notePolarity(claim, stems, meanings, statesNeed)
    noteOrder(claim, stems, meanings)
  }
  return claim
}

const total = (weights: Iterable<number>): number => [...weights].reduce((sum, weight) => sum + weight, 0)
const ownWords = (one: Claim, other: Claim): string[] =>
  [...one.weights.keys()].filter((word) => !other.weights.has(word))

export const sharedWeight = (one: Claim, other: Claim): number =>
  total([...one.weights].map(([word, weight]) => (other.weights.has(word) ? weight : 0)))

export const weightOfClaim = ({ weights }: Claim): number => total(weights.values())

/** The same sentence with a telling word replaced, or with two of them swapped. */
function isMinimalPair(one: Claim, other: Claim): boolean {
  if (one.words.length !== other.words.length) return false
  const pairs = one.words.map((word, index) => [meaningOf(word), meaningOf(other.words[index] ?? '')] as const)
  const differing = pairs.filter(([mine, theirs]) => mine !== theirs)
  const isSwitch = ([mine, theirs]: readonly [string, string]): boolean =>
    (one.weights.has(mine) && other.weights.has(theirs)) || [mine, theirs].sort().join() === 'off,on'
  return differing.length <= 2 && differing.some(isSwitch)
}

/** "Never install with npm; use pnpm" is not against installing: it rules out one way, and names another. */
function isAgainst(one: Claim, other: Claim): boolean {
  const isFavoured = (word: string): boolean => other.sides.get(word) === true
  const wordsOn = (side: boolean): string[] => [...one.sides.keys()].filter((word) => one.sides.get(word) === side)
  const ruledOut = wordsOn(false)
  const namesAnotherWay = !ruledOut.every(isFavoured) && wordsOn(true).some(isFavoured)
  return ruledOut.some(isFavoured) && !namesAnotherWay
}

/** One is for what the other is against, or puts first what the other puts last. */
export function takeOppositeSides(one: Claim, other: Claim): boolean {
  const onlyIn = (claim: Claim, rival: Claim, word = ''): boolean =>
    claim.words.includes(word) && !rival.words.includes(word)
  return (
    isAgainst(one, other) ||
    isAgainst(other, one) ||
    [...one.order].some(([word, isLate]) => other.order.get(word) === !isLate) ||
    OPPOSITES.some(
      ([a, b]) => (onlyIn(one, other, a) && onlyIn(other, one, b)) || (onlyIn(one, other, b) && onlyIn(other, one, a)),
    )
  )
}

const hasOwnLiteral = (claim: Claim, rival: Claim): boolean =>
  ownWords(claim, rival).some((word) => claim.literals.has(word))

const differ = (one: Claim, other: Claim): boolean =>
  (hasOwnLiteral(one, other) && hasOwnLiteral(other, one)) || isMinimalPair(one, other) || takeOppositeSides(one, other)

function resemble(one: Claim, other: Claim): boolean {
  if (hasOwnLiteral(one, other) || hasOwnLiteral(other, one)) return false
  const shared = sharedWeight(one, other)
  const surplus = [weightOfClaim(one) - shared, weightOfClaim(other) - shared]
  if (shared < (Math.max(...surplus) >= TELLING ? LEAST_SHARED : 1)) return false
  const likeness = (2 * shared) / (weightOfClaim(one) + weightOfClaim(other))
  return likeness >= (Math.min(...surplus) > 0.1 ? LIKENESS.eachSaysMore : LIKENESS.oneSaysMore)
}

/** A claim is compared with the latest holders of its rarest words, so that a large ledger takes linear time. */
const COMPARED = { words: 3, holders: 50 }

function* likelyPairs(claims: readonly Claim[]): Generator<[number, number]> {
  const holders = new Map<string, number[]>()
  for (const [index, { weights }] of claims.entries()) {
    const lists = [...weights.keys()].map((word) => holders.get(word) ?? holders.set(word, []).get(word) ?? [])
    const rarest = lists.filter(({ length }) => length > 0).sort((a, b) => a.length - b.length)
    const earlier = new Set(rarest.slice(0, COMPARED.words).flatMap((list) => list.slice(-COMPARED.holders)))
    for (const other of earlier) yield [other, index]
    for (const list of lists) list.push(index)
  }
}

/**
 * Groups of items that say the same, each in the given order. Every item is in one.
 * A member resembles at least one other, and differs from none. Only items of the same `kindOf` are grouped.
 */
export function groupRewordings<Item extends { statement: string }>(
  items: readonly Item[],
  kindOf: (item: Item) => string,
): Item[][] {
  const [claims, kinds] = [items.map(({ statement }) => claimOf(statement)), items.map(kindOf)]
  const groups = items.map((_, index) => [index])
  const holds = (test: typeof differ, a: number, b: number): boolean => test(claims[a] as Claim, claims[b] as Claim)
  for (const [a, b] of likelyPairs(claims)) {
    const [mine = [], theirs = []] = [groups[a], groups[b]]
    if (mine === theirs || kinds[a] !== kinds[b] || !holds(resemble, a, b)) continue
    if (mine.some((one) => theirs.some((other) => holds(differ, one, other)))) continue
    mine.push(...theirs)
    for (const member of theirs) groups[member] = mine
  }
  return [...new Set(groups)].map((group) => group.sort((a, b) => a - b).map((index) => items[index] as Item))
}
