import type { Translation } from '../catalogue.ts'
import type { reruns as english } from '../en/reruns.ts'
import { listed, sentence } from './wording.ts'

const some = (names: string[], count: number): string =>
  count > names.length ? `${names.join('、')} 等` : listed(names, Infinity)

export const reruns: Translation<typeof english> = {
  'fails-without-change': ({ tests, count }) => `撤销改动后，有 ${count} 个测试失败：${some(tests, count)}。`,
  'does-not-load-without-change': () => '撤销改动后，改过的测试无法加载或编译。',
  'breaks-without-change': () => '撤销改动后，改过的测试运行失败。',
  'passes-without-change': () => '撤销改动后，改过的测试照样通过，因此不能证明改动有效。',
  'original-tests-fail': ({ tests, count }) =>
    `测试的预期被改过。按任务开始时的写法，有 ${count} 个测试在当前代码上失败：${some(tests, count)}。`,
  'original-tests-do-not-run': () => '测试的预期被改过。按任务开始时的写法，测试在当前代码上无法运行。',
  'untested-change': ({ places, count, tried, command }) =>
    `逐一撤销 ${tried} 处改动，其中 ${count} 处没有被 \`${command}\` 的任何测试发现：${some(places, count)}。`,

  'rerun-unavailable': ({ question, why }) => sentence(`重跑无法判断${question}：${why}`),
  'asking-old-or-new': () => '失败是原有的还是新出现的',
  'asking-flaky': () => '失败是否只是偶发',
  'asking-fails-without': () => '撤销改动后测试是否失败',
  'asking-expectations': () => '原来的测试是否仍然通过',
  'asking-hunks': () => '哪些改动没有测试覆盖',

  'copy-too-large': ({ files, mib }) => `项目（含 git 忽略的文件）超过 ${files} 个文件或 ${mib} MiB，无法复制`,
  'start-file-lost': ({ path }) => `无法把 ${path} 还原成任务开始时的样子`,
  'files-changed-meanwhile': () => '文件在此期间又变了',
  'session-read-only': () => '会话是只读的',
  'rerun-out-of-time': ({ seconds }) => `没有在 ${seconds} 秒内结束（verification.commandTimeoutMs）`,
  'rerun-broke': ({ message }) => message,
  'no-command-to-rerun': () => '找不到既能运行这些测试、又不安装任何东西的命令',
  'copy-does-not-run': ({ command }) => `\`${command}\` 在项目副本中没有明确的结果`,
  'copy-differs': ({ test }) => `${test} 在项目副本中的结果不一样`,
  'start-does-not-run': ({ command }) => `\`${command}\` 在起始代码上没有明确的结果`,
  'failed-otherwise-on-start': ({ test }) => `在起始代码上，${test} 既没有通过，也不是以同样的方式失败`,
  'canary-missed': ({ path }) => `无法确认副本中的测试加载的是副本里的 ${path}`,
  'build-not-renewed': ({ path }) => `测试依赖 ${path} 等被忽略的文件，而测试命令不会重新生成它们`,
  'dependencies-changed': ({ path }) => `${path} 变了，而副本只能使用当前已安装的依赖`,
  'fails-beside-tests': ({ command }) => `撤销改动后 \`${command}\` 失败，但其中没有测试失败`,
  'tests-inseparable': () => '撤销改动会连测试一起去掉',
  'changed-tests-not-run': () => '改过的文件里，有些测试被跳过、本来就失败，或在这里不会运行',
  'hunks-left': ({ tried, of, why }) => `试完 ${of} 处改动中的 ${tried} 处后，${why}`,

  rerunning: ({ purpose, seconds }) => `正在重跑测试：${purpose}${seconds > 0 ? `（${seconds} 秒）` : ''}`,
  'rerunning-control': () => '在副本中',
  'rerunning-start': () => '在起始代码上',
  'rerunning-without-change': () => '撤销改动后',
  'rerunning-original-tests': () => '按任务开始时的写法',
  'rerunning-canary': () => '校验副本',
  'rerunning-second-try': () => '重试失败的测试',
  'rerunning-hunk': ({ place, nth, of }) => `撤销第 ${nth} 处改动（共 ${of} 处），${place}`,
}
