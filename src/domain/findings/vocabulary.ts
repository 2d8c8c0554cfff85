// What is known of words before the ledger holds anything, so that relevance needs no large corpus.
import { isUnspaced } from './terms.ts'

const words = (text: string): string[] => text.trim().split(/\s+/)

/** They say nothing of the subject. */
const EMPTY_WORDS = new Set(
  words(`
  a about above after again all already also always am an and another any anything are aren as at be because been before being below between both but by
  can cannot could couldn d did didn do does doesn doing don done down during each either else etc even ever every few for from further had has have having he
  hello her here hey hi him his how however i if in instead into is isn it its itself just let lets ll m may maybe me might more most much must my no nor not now
  of off ok okay on once one only onto or other otherwise our out over own per please quite rather re really s same shall she should shouldn since so some
  something still such sure t than thank thanks that the their them then there these they thing things this those though through to too under unless until up upon us
  ve very via was wasn we well were what when whenever where whether which while who whose why will with within without won would yes yet you your
  帮我 帮忙 一下 一个 这个 那个 这些 那些 这里 那里 这样 什么 怎么 怎样 如何 为什 为何 可以 能否 是否 我们 你们 他们 现在 然后 但是 因为 所以 如果 已经 还是 或者 以及
  没有 不是 就是 应该 看看 谢谢 你好 请问 麻烦 时候 之后 之前 以后 一些 一直 总是 哪个 哪些 哪里 多少 么办 继续 不了 不能 不会 不要 必须
`),
)

/** A pair with one of these mostly spans two words. */
const HAN_PARTICLES = /[的了吗呢吧啊呀么我你他她它们这那是在和与或把被给就都也很还请帮]/

/** Any request to a programmer may hold them. */
const COMMON_WORDS = words(`
  able add allow app application apply ask available avoid back bad begin better big break bring broken bug build call case cause change check class clean clear
  code come command common complete continue correct create current data day default delete different directory display easy empty enable end ensure error example
  exist expect explain fail failure feature file find first fix folder follow found full function get give go good got handle help implement improve include
  incorrect information invalid issue item keep know large last later latest leave like line list little long look made main make many message method miss move name
  need never new next normal number old open option page part pass place possible problem program project proper provide put read remove replace report repo require result
  return right run say second see seem set show simple small source start state step stop support system take task tell test text think three time today try turn two type
  unable update upgrade use user value version want way work write wrong
  问题 错误 失败 报错 文件 代码 修改 修复 使用 需要 添加 增加 删除 运行 执行 测试 项目 功能 实现 检查 更新 创建 方法 函数 支持 处理 解决 进行 出现 导致 无法 内容 结果 系统 用户 数据 默认
`)

/** Enough of a stemmer to tell which words a candidate shares. The index itself uses Porter's. */
function cutEnding(word: string): string {
  if (!/^[a-z]{4,}$/.test(word)) return word
  const singular = word.replace(/ies$/, 'y').replace(/(?<![su])s$/, '')
  return singular
    .replace(/(?<=.{3})(?:ied|ing|ed)$|(?<=.{4})(?:ation|ator|ated|ating|ate|ion|ment|ly)$/, '')
    .replace(/(?<=.{3})[ey]$/, '')
    .replace(/(?<=..)([^aeiou])\1$/, '$1')
}

const REMEMBERED_STEMS = 20_000
const stems = new Map<string, string>()

export function stem(word: string): string {
  const known = stems.get(word)
  if (known !== undefined) return known
  if (stems.size >= REMEMBERED_STEMS) stems.clear()
  stems.set(word, cutEnding(word))
  return stem(word)
}

const COMMON = new Set([...COMMON_WORDS.map(stem), 'using', 'used', 'use'])

/** From 0 to 1: how much a word says about a subject, whatever the ledger holds. */
export function priorOf(word: string): number {
  if (EMPTY_WORDS.has(word)) return 0
  if (isUnspaced(word)) return word.length === 1 || HAN_PARTICLES.test(word) ? 0.1 : COMMON.has(word) ? 0.35 : 0.7
  if (/^\d{1,2}$|^.$/.test(word)) return 0.25
  return COMMON.has(stem(word)) ? 0.4 : 1
}
