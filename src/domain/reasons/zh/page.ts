import type { Translation } from '../catalogue.ts'
import type { page as english } from '../en/page.ts'

const VERDICTS: Record<string, string> = {
  passed: '通过',
  failed: '未通过',
  inconclusive: '无法判定',
  'not-run': '未运行',
}

export const page: Translation<typeof english> = {
  'demand-tests-intact': () => '测试未被削弱',
  'demand-exit-code': ({ command, code }) => `${command} 的退出码为 ${code}`,
  'demand-test-counts': ({ command, least, most }) =>
    `${command ?? '测试'}：至少 ${least} 个通过${most === undefined ? '' : `，至多 ${most} 个失败`}`,
  'demand-diagnostics': ({ command, errors, warnings }) => `${command}：至多 ${errors} 个错误、${warnings} 个警告`,
  'demand-file': ({ path, exists }) => `${path} ${exists ? '存在' : '不存在'}`,
  'demand-digest': ({ path }) => `${path} 的内容符合预期`,
  'demand-schema': ({ path }) => `${path} 符合其 schema`,
  'demand-scope': ({ allowed, forbidden }) =>
    `改动仅限于${allowed.length > 0 ? ` ${allowed.join('、')}` : '工作区'}${forbidden.length > 0 ? `，且不涉及 ${forbidden.join('、')}` : ''}`,

  'field-empty': () => '请填写此项。',
  'field-too-long': ({ most }) => `最多 ${most} 个字符。`,
  'field-no-path': () => '请填写工作区内的相对路径，例如 src/index.ts。',
  'field-no-claim': () => '请用文字陈述一个论断。步骤和列表请写在详情里。',
  'field-no-tags': ({ count, most }) => `最多 ${count} 个标签，每个不超过 ${most} 个字符。`,
  'field-has-secret': () => '其中含有密钥。账本不保存密钥，因此这条命令将无法运行。',

  'checks-need-session': () => '检查要在任务所在目录的会话沙箱中运行。请在该目录打开一个会话。',
  'checks-running': () => '此任务的检查已在运行。',
  'verdict-was-accepted': ({ id }) => `${id} 保留被接受时的结论。不带 id 即可在新任务中检查当前代码。`,
  'export-withheld': ({ count }) => `有 ${count} 个任务的隐私策略禁止导出，已略去。`,
  'export-outdated': ({ id, recorded, now }) =>
    `${id} 最后记录的结论是“${VERDICTS[recorded]}”，现在则是“${VERDICTS[now]}”。导出的是已记录的结论。`,
  'reading-session': ({ nth, of }) => `正在读取第 ${nth} 个会话，共 ${of} 个`,
}
