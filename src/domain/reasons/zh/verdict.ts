import { typed, type Translation } from '../catalogue.ts'
import type { verdict as english } from '../en/verdict.ts'
import { listed, sentence } from './wording.ts'

const PAST = { pass: '通过', fail: '未通过', unknown: '运行', decided: '作出决定' }
const DECISIONS = { accepted: '已人工接受', rejected: '已人工拒绝', revised: '已要求修改' }

export const verdict: Translation<typeof english> = {
  'nothing-done': () => '没有任何改动，也没有运行过检查。',
  'no-check': () => '没有可判定此任务的检查',
  'no-check-findable': ({ cause }) => `无法读取工作区，因此没有找到检查：${sentence(cause)}`,
  'workspace-cannot-be-read': ({ cause }) => `无法读取工作区：${sentence(cause)}`,
  'workspace-gone': () => '工作区文件夹已不存在。',
  'no-baseline': () => '此任务没有基线',

  'check-result': ({ check, result }) => `${check}：${sentence(result)}`,
  'check-not-run': ({ check }) => `${check} 尚未运行`,
  'check-awaits-person': ({ check }) => `${check} 等待人工决定`,
  'check-awaits-verifier': ({ check }) => `${check} 尚无结果`,
  'check-abandoned': ({ check }) => `${check}：任务已放弃。`,
  'check-conflict': ({ check }) => `${check} 在同一份代码上既有通过也有失败`,
  'check-without-result': ({ check, code, cause }) => `${check} 没有结果（${code}）：${sentence(cause)}`,
  'check-passed-in-part': ({ check, cause }) => `${check} 仅部分通过：${cause}`,
  'check-unclear': ({ check, cause }) => `${check} 没有明确结果：${sentence(cause)}`,
  'check-impossible': ({ check, cause }) => `无法检查 ${check}：${sentence(cause)}`,
  'fewer-pass-now': ({ result, now, earlier }) => `${result}；现在通过 ${now} 个，此前通过 ${earlier} 个`,

  'stale-by-age': ({ check, event, seconds }) => `${check} ${PAST[event]}已超过 ${seconds} 秒，结果过旧`,
  'stale-by-cause': ({ check, event, cause }) => `${check} ${event === 'fail' ? '失败' : PAST[event]}了，但${cause}`,
  'stale-by-change': ({ check, event, files }) =>
    `${check} ${PAST[event]}之后，${files ? `${listed(files)} ` : '工作区'}发生了改动`,
  'stale-perhaps': ({ check, event }) => `${check} ${PAST[event]}之后，文件可能发生了改动`,
  'known-from-backfill': () => '只见于会话日志',
  'code-unknown': () => '无法确定针对的是哪份代码',
  'changed-while-running': ({ files }) => `运行期间 ${listed(files)} 发生了改动`,
  'changed-around-run': () => '同一条命令在它前后都可能改动了文件',
  'known-from-log': () => '那次运行只见于会话日志，无法确定针对的是哪份代码',
  'maybe-changed-since': () => '那次运行期间或之后，文件可能发生了改动',
  'ran-on-stash': () => '运行时改动已被 stash 暂存',

  'step-run': () => '请运行它。',
  'step-run-again': () => '请重新运行。',
  'step-run-alone': () => '请单独重新运行。',
  'step-run-all': () => '请完整运行。',
  'step-fix': () => '请修复后重新运行。',
  'step-correct': () => '请更正。',
  'step-decide': () => '请接受或拒绝这项工作。',
  'step-verify-in-host': () => '请在装有该验证器的宿主中验证。',
  'step-settle': (_, audience) => {
    if (audience === 'agent') return '请找出不稳定的测试。'
    return `请找出不稳定的测试，或${audience === 'page' ? '运行检查' : `用 ${typed(audience, 'verify --run')} `}来裁定。`
  },
  'step-add-check': (_, audience) =>
    audience === 'page' ? '' : `请用 ${typed(audience, 'check COMMAND')} 或在 .dsh/outcome.yml 中添加。`,

  'fact-unfinished': () => '没有运行到结束',
  'fact-exit-code': ({ code }) => `退出码为 ${code}`,
  'fact-tests': ({ passed, failed, least }) =>
    `${passed} 个测试通过，${failed} 个失败${least === undefined ? '' : `，但至少须通过 ${least} 个`}`,
  'fact-diagnostics': ({ errors, warnings }) => `${errors} 个错误、${warnings} 个警告`,
  'fact-file': ({ path, exists }) => `${path} ${exists ? '存在' : '不存在'}`,
  'fact-no-digest': ({ path }) => `${path} 没有摘要`,
  'fact-digest': ({ path, same }) => `${path} 的内容${same ? '符合预期' : '与预期不同'}`,
  'fact-no-regular-file': ({ description }) => `${description}：不是普通文件`,
  'fact-out-of-scope': ({ files }) => `${listed(files)} 的改动超出了允许的范围`,
  'fact-in-scope': () => '所有改动都在允许的范围内',
  'fact-undecided': () => '尚无人作出决定',
  'fact-decided': ({ decision }) => DECISIONS[decision],
  'verifier-silent': ({ cause }) => `验证器没有给出结果（${cause}）`,

  'too-few-passed': ({ passed, least }) => `${passed} 个测试通过，但至少须通过 ${least} 个`,
  'too-many-diagnostics': ({ found, errors, warnings }) => `${found}，而上限是 ${errors} 个错误、${warnings} 个警告`,
  'passes-uncounted': () => '输出中看不出通过了多少个测试',
  'warnings-uncounted': () => '输出不完整，无法统计警告数',
  'report-not-written': ({ path }) => `没有写出 ${path}`,
  'report-unclear': ({ path, cause }) => `${path}：${cause}`,
  'report-too-large': ({ mebibytes }) => `无法读取，或大于 ${mebibytes} MiB`,
  'report-blank': () => '内容为空',
  'source-backdated': ({ path }) => `${path} 的修改时间早于上次构建，旧的构建结果可能被沿用（请 touch 该文件）`,
  'file-ended-early': ({ path }) => `${path} 在其中的测试运行之前就结束了`,
  'nothing-to-make': ({ target }) => `make 认为“${target}”无需执行`,
  'sandbox-refused-write': () => '只读沙箱拒绝了写入',
  'check-not-started': ({ cause }) => `无法启动：${cause}`,
  'check-over-output-limit': ({ bytes }) => `输出超过 ${bytes} 字节（verification.maxCommandOutputBytes）`,
  'check-over-time-limit': ({ seconds }) => `未在 ${seconds} 秒内结束（verification.commandTimeoutMs）`,
  'check-running': ({ command, nth, of, seconds }) =>
    `正在运行 \`${command}\`（第 ${nth} 项，共 ${of} 项，${seconds} 秒）`,
}
