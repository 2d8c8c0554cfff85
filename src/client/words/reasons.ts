// The service gives its reasons as English sentences. A sentence that fits no pattern here is shown as it is.

export type Language = 'en' | 'zh'

/** Advice that ends a reason. Where it names a command, the page has a button instead. */
const STEPS: [said: string, chinese: string, english?: string][] = [
  ['Fix it and run it again.', '请修复后重新运行。'],
  ['Run it again, on its own.', '请单独重新运行。'],
  ['Run it again.', '请重新运行。'],
  ['Run all of it.', '请完整运行。'],
  ['Run it.', '请运行它。'],
  ['Correct it.', '请更正。'],
  ['Accept or reject the work.', '请接受或拒绝这项工作。'],
  ['Verify in a host that has its verifier.', '请在装有该验证器的宿主中验证。'],
  [
    'Find the flaky test, or settle it with `verify --run`.',
    '请找出不稳定的测试，或运行检查来裁定。',
    'Find the flaky test, or run the checks to settle it.',
  ],
  [
    'Undo that, or accept it with `waive test-integrity --reason …`.',
    '请撤销改动，或予以豁免。',
    'Undo that, or waive it.',
  ],
  ['Add one with `check COMMAND`, or in .dsh/outcome.yml.', '', ''],
  ['`verify` records that.', '`/outcome verify` 可记录当前结论。', '`/outcome verify` records that.'],
]

const TERMS: Record<string, string> = {
  passed: '通过',
  failed: '未通过',
  ran: '运行',
  'was decided': '作出决定',
  inconclusive: '无法判定',
  'not-run': '未运行',
  'the workspace': '工作区',
  accepted: '已接受',
  rejected: '已拒绝',
  revised: '已要求修改',
  abandoned: '已放弃',
  'changes asked for': '已要求修改',
  Recorded: '已记录',
  Refuted: '已证伪',
  Revalidated: '已重新验证',
  code: '代码',
  config: '配置',
  dependency: '依赖',
  runtime: '运行时',
  branch: '分支',
}

const NAME = '(`.+?`|".+?")'
const PAST = '(passed|failed|ran|was decided)'

/** In the Chinese, `$1` is a group as it stands, `%1` a clause to translate in turn, and `&1` a term or a list of files. */
const CLAUSES = (
  [
    ['warning: (.+)', '警告：%1'],
    ['Waived: (.+)', '已豁免：%1'],
    ['a person waived that (.+) \\(reason: (.+)\\)', '已人工豁免：%1（理由：$2）'],
    ['(accepted|rejected|abandoned): task (\\S+) is closed. Its verdict is (\\S+)', '&1：任务 $2 已关闭，结论为“&3”'],
    ['revised: task (\\S+) stays open; .+ Its verdict is (\\S+)', '已要求修改：任务 $1 保持打开，结论为“&2”'],
    ['Task (olc-\\w+(?: ".*")?) · (.+)', '任务 $1 · %2'],
    ['([\\d,]+) tokens? in ([\\d,]+) model calls? · (.+)', '$2 次模型调用，共 $1 个 token · %3'],
    ['yours to (`.+`) or (`.+`)', '由你 $1 或 $2'],
    ['(accepted|rejected|abandoned|changes asked for)', '&1'],
    ['(Recorded|Refuted|Revalidated)', '&1'],
    ['([\\d,]+) findings?', '$1 条发现'],
    ['([\\d,]+) tasks?, newest first', '$1 个任务，最新的在前'],
    [`${NAME}: (.+)`, '$1：%2'],
    ['nothing has changed, and no check has run', '没有任何改动，也没有运行过检查'],
    ['no check decides this task', '没有可判定此任务的检查'],
    ['No test was removed, disabled or deselected', '没有测试被删除、禁用或排除'],
    [`${NAME} has not been run`, '$1 尚未运行'],
    [`${NAME} awaits a person's decision`, '$1 等待人工决定'],
    [`${NAME} has no answer yet`, '$1 尚无结果'],
    [`${NAME} both passed and failed on the same code`, '$1 在同一份代码上既有通过也有失败'],
    [`${NAME} passed only in part: (.+)`, '$1 仅部分通过：%2'],
    [`${NAME} gave no clear result: (.+)`, '$1 没有明确结果：%2'],
    [`${NAME} gave no result \\(([\\w-]+)\\): (.+)`, '$1 没有结果（$2）：%3'],
    [`${NAME} ${PAST} more than ([\\d.]+) s ago, which is too old`, '$1 &2已超过 $3 秒，结果过旧'],
    [`${NAME} ${PAST}, but (.+)`, '$1 &2了，但%3'],
    [
      `${NAME} went from failing to passing with only tests edited \\((.+)\\)`,
      '$1 由失败变为通过，但只改动了测试（&2）',
    ],
    [`${NAME} ran (\\d+) tests, down from (\\d+)`, '$1 运行的测试从 $3 个减少到 $2 个'],
    ['Running (`.+`) \\((\\d+) of (\\d+), (\\d+) s\\)', '正在运行 $1（第 $2 项，共 $3 项，$4 秒）'],
    ['(.+); ([\\d,]+) pass now, and ([\\d,]+) did earlier', '%1；现在通过 $2 个，此前通过 $3 个'],
    ['([\\d,]+) of ([\\d,]+) tests? failed', '$2 个测试中有 $1 个失败'],
    ['([\\d,]+) of ([\\d,]+) tests? failed \\((.+)\\)', '$2 个测试中有 $1 个失败（$3）'],
    ['([\\d,]+) tests? passed', '$1 个测试通过'],
    ['([\\d,]+) tests? passed, ([\\d,]+) skipped', '$1 个测试通过，$2 个跳过'],
    ['([\\d,]+) tests? passed and ([\\d,]+) failed', '$1 个测试通过，$2 个失败'],
    [`(.+?) changed after ${NAME} ${PAST}`, '$2 &3之后，&1 发生了改动'],
    ['(.+) changed while it ran', '运行期间 &1 发生了改动'],
    ['(.+) changed, outside the allowed scope', '&1 的改动超出了允许的范围'],
    ['every change is in scope', '所有改动都在允许的范围内'],
    ['it is not known on which code', '无法确定针对的是哪份代码'],
    ['it exited with (\\d+)', '退出码为 $1'],
    ['it exited with (\\d+), not (\\d+)', '退出码为 $1，而非 $2'],
    ['it ran with (.+)', '运行时带有 $1'],
    ['it ran without (.+)', '运行时缺少 $1'],
    ['its exit status is masked, and (.+)', '退出码被掩盖，且 %1'],
    ['it stopped before its closing summary', '在输出最终汇总前就停止了'],
    ['it timed out', '运行超时'],
    ['it did not end within ([\\d.]+) s \\((.+)\\)', '未在 $1 秒内结束（$2）'],
    ['it was cancelled', '运行已取消'],
    ['no test ran', '没有运行任何测试'],
    ['no errors', '没有错误'],
    ['(\\S+) reports ([\\d,]+) errors?', '$1 报告了 $2 个错误'],
    ['(\\S+) was not found', '未找到 $1'],
    ['(\\S+) exists', '$1 存在'],
    ['(\\S+) does not exist', '$1 不存在'],
    ['a person accepted the work', '已人工接受'],
    ['a person rejected the work', '已人工拒绝'],
    ['a person asked for changes to the work', '已要求修改'],
    ['(test ".+?" (?:in|was removed from) \\S+[^;]*); (.+)', '%1；%2'],
    ['(.+) \\(in an earlier task\\)', '%1（发生在之前的任务中）'],
    ['test (".+") was removed from (\\S+)', '测试 $1 已从 $2 中删除'],
    ['test (".+") in (\\S+) is now skipped', '$2 中的测试 $1 现已被跳过'],
    ['(\\S+) in (\\S+) may now skip the tests that use it', '$2 中的 $1 现在可能跳过用到它的测试'],
    ['(\\S+) now skips tests or ends the run', '$1 现在会跳过测试或提前结束运行'],
    ['test (".+") in (\\S+) was emptied', '$2 中的测试 $1 已被清空'],
    ['test (".+") in (\\S+) no longer asserts anything', '$2 中的测试 $1 不再有任何断言'],
    [
      'test (".+") in (\\S+) is now focused, which leaves other tests out',
      '$2 中的测试 $1 被设为唯一运行，其他测试因此被排除',
    ],
    ['(olc-\\w+) was last recorded as ([\\w-]+), but is ([\\w-]+) now', '$1 最后记录的结论是“&2”，但现在是“&3”'],
    [
      'only a person may use this action, and .+',
      '只有用户本人可以执行此操作，而智能体的命令或检查正在运行。请等它结束后再试',
    ],
    ['(\\S+) is unchanged', '$1 没有改动'],
    ['(\\S+) has changed', '$1 已改动'],
    ['(\\S+) only moved, to ([\\d-]+)', '$1 只是移动到了第 $2 行'],
    ['(\\S+) is gone or unreadable', '$1 已不存在或无法读取'],
    ['(.+) \\(here: (.+)\\)', '%1（此处为 $2）'],
    ['(\\S+) holds', '$1 成立'],
    ['(\\S+) does not hold', '$1 不成立'],
    ['(\\S+) cannot be checked', '无法检查 $1'],
    ['no (\\w+) change since it was validated', '验证之后&1没有变化'],
    ['there was a (\\w+) change since it was validated', '验证之后&1发生了变化'],
  ] as const
).map(([english, chinese]) => ({ pattern: new RegExp(`^${english}$`), chinese }))

/** Longer text is a user's, and would only make the patterns slow. */
const LONGEST_TRANSLATED = 1_500

const termOrList = (text: string): string =>
  Object.hasOwn(TERMS, text)
    ? (TERMS[text] ?? text)
    : text.replace(/ and (\d+) more$/, ' 及另外 $1 个文件').replace(/ and (?=\S+$)/, ' 和 ')

function chineseOf(clause: string): string | undefined {
  for (const { pattern, chinese } of CLAUSES) {
    const groups = pattern.exec(clause)
    if (!groups) continue
    return chinese.replaceAll(/([$%&])(\d)/g, (_, how: string, index: string) => {
      const group = groups[Number(index)] ?? ''
      return how === '%' ? (chineseOf(group) ?? group) : how === '&' ? termOrList(group) : group
    })
  }
  return undefined
}

/** Only a word that is surely prose: a file's name keeps its case. */
const capitalised = (text: string): string =>
  text.replace(
    /^(?:a|an|the|no|nothing|it|its|only|every|there|this|that|test(?= ")|warning:|accepted:|rejected:|revised:|abandoned:|checks)(?= )/,
    (word) => word.charAt(0).toUpperCase() + word.slice(1),
  )

export function explainIn(language: Language, reason: string, { advice = true } = {}): string {
  // A command's reply spells out how a verb is typed.
  const bare = reason.replace(/`\/outcome (?=verify --run`|waive test-integrity |check COMMAND`)/, '`')
  const [said = '', chineseStep = '', englishStep = said] = STEPS.find(([step]) => bare.endsWith(` ${step}`)) ?? []
  const body = said ? bare.slice(0, -said.length - 1) : reason
  const chinese =
    language === 'zh' && body.length <= LONGEST_TRANSLATED ? chineseOf(body.replace(/\.$/, '')) : undefined
  const step = !advice ? '' : language === 'zh' ? chineseStep : englishStep
  if (chinese !== undefined)
    return `${chinese.replaceAll(/(?<=个文件|工作区) /g, '')}${body.endsWith('.') ? '。' : ''}${step}`
  return `${capitalised(body)} ${step}`.trimEnd()
}
