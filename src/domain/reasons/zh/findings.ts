import type { Translation } from '../catalogue.ts'
import type { findings as english } from '../en/findings.ts'
import { listed } from './wording.ts'

const TERMS: Record<string, string> = {
  pass: '通过',
  fail: '失败',
  unknown: '结果不明',
  code_change: '代码',
  config_change: '配置',
  dependency_change: '依赖',
  runtime_change: '运行时',
  branch_change: '分支',
  observation: '观察',
  diagnosis: '诊断',
  unassessed: '未评估',
  provisional: '暂定',
  supported: '有证据支持',
  contested: '有争议',
  refuted: '已证伪',
  inconclusive: '无定论',
  not_applicable: '无需证实',
  superseded: '已被取代',
  withdrawn: '已撤回',
  archived: '已归档',
}

const term = (name: string): string => TERMS[name] ?? name
const here = (actual: string | undefined): string => (actual === undefined ? '' : `（此处为 ${actual}）`)

export const findings: Translation<typeof english> = {
  'condition-holds': ({ condition, actual }) => `${condition} 成立${here(actual)}`,
  'condition-fails': ({ condition, actual }) => `${condition} 不成立${here(actual)}`,
  'condition-unknown': ({ condition, actual }) => `无法检查 ${condition}${here(actual)}`,
  'scope-not-understood': ({ key }) => `无法识别适用范围中的“${key}”`,
  'trigger-quiet': ({ trigger }) => `验证之后${term(trigger)}没有变化`,
  'trigger-fired': ({ trigger }) => `验证之后${term(trigger)}发生了变化`,
  'cited-unchanged': ({ place }) => `${place} 没有改动`,
  'cited-moved': ({ place, lines }) => `${place} 只是移动到了第 ${lines} 行`,
  'cited-changed': ({ place }) => `${place} 已改动`,
  'cited-gone': ({ path }) => `${path} 已不存在或无法读取`,
  'cited-elsewhere': ({ place }) => `${place} 属于另一个项目，而该项目不在本机`,
  'cited-check-diverged': ({ command, outcome }) => `引用的检查 ${command} 后来在另一份代码上${term(outcome)}了`,

  'source-unreadable': ({ path, mebibytes }) => `${path} 不是可读取的文件，或超过了 ${mebibytes} MiB`,
  'source-outside': ({ path }) => `${path} 在工作区之外`,
  'source-too-short': ({ path, lines }) => `${path} 只有 ${lines} 行`,
  'source-blank': ({ place }) => `${place} 是空行`,
  'source-not-utf8': ({ path }) => `${path} 不是 UTF-8 文本，请另存为 UTF-8，或引用整个文件`,
  'source-never-ran': () => '账本没有见到这条命令运行结束，请按实际运行的原样给出命令行',
  'source-never-said': () => '用户的消息中没有这些话，请原样引用完整的一句',
  'source-no-commit': () => '仓库中没有这个提交',
  'source-no-evidence': () => '本项目的发现中没有这个编号的证据',
  'source-not-checkable': () => '账本无法打开这类来源',
  'cited-run': ({ outcome, why }) => `${term(outcome)}：${why}`,

  'check-flipped': ({ outcome, sameCode }) => `引用的检查在${sameCode ? '同一份' : '另一份'}代码上${term(outcome)}了`,
  'check-agreed': ({ outcome }) => `引用的检查再次${term(outcome)}`,
  'finding-imported': () => '来自导入的文件',
  'finding-repeated': () => '再次记录',
  'finding-no-reason': () => '未说明理由',
  'finding-reworded': () => '两者意思相同，只是措辞不同',
  'finding-carried-over': ({ id }) => `沿用自 ${id}`,
  'finding-own-words': () => '依据是用户的原话',
  'finding-assessed-apart': () => '导入的文件与本账本对它的评估不一致',
  'finding-held-back': () => '仅凭导入的文件，不会扩大它的召回范围',

  'lesson-test-command': ({ command, notThis }) =>
    `用 \`${command}\` 运行测试${notThis ? `，\`${notThis}\` 无法运行` : ''}`,
  'lesson-old-failures': ({ names, more }) => `原本就失败的测试：${names}${more > 0 ? ` 及另外 ${more} 个` : ''}`,
  'lesson-flaky-tests': ({ names, more }) => `不稳定的测试：${names}${more > 0 ? ` 及另外 ${more} 个` : ''}`,
  'lesson-slow-suite': ({ seconds }) => `完整测试耗时超过 ${seconds} 秒，请只运行相关的测试`,
  'lesson-observed': () => '账本从任务的测试运行中观察到',
  'lesson-changed': () => '之后的运行显示情况已有变化',
  'lesson-contradicted': () => '之后的运行显示它已不再成立',

  'finding-cannot-cite': ({ ref, why }) => `无法引用“${ref}”：${why}`,
  'finding-unknown': ({ id }) => `本项目中没有编号为“${id}”的发现，可通过搜索查找编号`,
  'finding-retired': ({ id, state, successor }) =>
    `${id} ${term(state)}。${successor ? `请使用取代它的 ${successor}` : '用户可以恢复它'}`,
  'finding-unchanged': ({ id }) => `${id} 说的正是这个。如要确认它，请重新验证`,
  'finding-would-repeat': ({ id, other }) => `这样 ${id} 就会与 ${other} 重复`,
  'finding-stays': ({ id, state, why }) => `${id} 仍为“${term(state)}”：${why}`,
  'finding-true-or-false': ({ kind }) => `“无需证实”只用于约束、决策或流程，而${term(kind)}有真假之分`,
  'finding-needs-support': () => '需要账本能够核实的支持证据，请引用文件中的行、运行过的命令、提交或用户的原话',
  'finding-needs-newer-support': () => '最新的已核实证据与它相悖，请引用更新的支持证据，或交由用户评估',
  'finding-was-refuted': () => '它曾被证伪，请引用账本能够核实的新证据',
  'finding-lines-lost': ({ places }) => `账本找不到 ${listed(places)} 现在的位置，请给出对应的行`,
  'rule-not-sound': ({ id, state }) => `${id} 的状态是“${term(state)}”，不能成为规则`,
  'rule-changed': () => '规则在你查看之后有了变化，请重新查看差异',
}
