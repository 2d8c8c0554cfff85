import type { Translation } from '../catalogue.ts'
import type { workspace as english } from '../en/workspace.ts'

const ignoreIt = (path: string): string =>
  `如果测试用不到 ${path}，请把它写进 .dsh/outcome.yml 的 \`ignore\`，再新建一个任务`

const TYPES: Record<string, string> = {
  array: '列表，每项以“- ”开头',
  object: '键值对',
  string: '文本',
  number: '数字',
  int: '整数',
  boolean: ' true 或 false',
}

function faultOf(issue: string, expected = ''): string {
  if (issue === 'invalid_type') return `应为${TYPES[expected] ?? '另一种类型的值'}`
  if (issue === 'too_big') return `超过了上限 ${expected}`
  if (issue === 'too_small') return '为空或太小'
  return '这个值不能用'
}

export const workspace: Translation<typeof english> = {
  'workspace-none': () => '这个任务没有工作区',
  'workspace-missing': () => '工作区文件夹不存在',
  'workspace-too-many-files': ({ limit, path }) => `工作区中未跟踪或已改动的文件超过 ${limit} 个。${ignoreIt(path)}`,
  'workspace-too-large': ({ mebibytes, path }) =>
    `工作区中未跟踪和已改动的文件合计超过 ${mebibytes} MiB。${ignoreIt(path)}`,
  'workspace-too-slow': ({ seconds }) => `读取工作区超过了 ${seconds} 秒`,
  'workspace-cancelled': () => '读取工作区的操作已取消',

  'file-fault': ({ file, line, fault }) => `${file}${line === undefined ? '' : ` 第 ${line} 行`}：${fault}`,
  'file-not-regular': () => '这不是一个文件',
  'file-too-large': ({ kibibytes }) => `文件超过了 ${kibibytes} KiB`,
  'file-too-deep': ({ depth }) => `嵌套超过了 ${depth} 层`,
  'file-not-unicode': () => '文件不是 UTF-8 文本，请以 UTF-8 编码重新保存',
  'file-misnamed': ({ name }) => `项目文件必须命名为 ${name}`,
  'yaml-invalid': ({ message, wideSpace }) =>
    `YAML 语法有误（${message}）${wideSpace ? '。“:”或“-”后面是不换行空格或全角空格，请改用普通空格' : ''}`,
  'setting-unknown': ({ key }) => `不认识的键“${key}”${/\s/.test(key) ? '；含有“: ”的命令要加引号' : ''}`,
  'setting-invalid': ({ name, issue, expected }) => `${name ?? '内容'} ${faultOf(issue, expected)}`,
}
