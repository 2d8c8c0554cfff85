import type { Translation } from '../catalogue.ts'
import type { replies as english } from '../en/replies.ts'

const guess = (nearest: string | undefined): string => (nearest ? `是不是想输入 ${nearest}？` : '')

const RULE_STATES: Record<string, string> = {
  replace: '已被取代，但仍是 PATH 中的规则',
  remove: '已不再成立，但仍是 PATH 中的规则',
  restore: '曾是 PATH 中的规则，那一行已不存在',
  proposed: '已提议为 PATH 中的规则',
  approved: '已获准成为 PATH 中的规则',
  rejected: '未获准成为 PATH 中的规则',
  applied: '已作为规则写入 PATH',
}

export const replies: Translation<typeof english> = {
  'no-such-verb': ({ verb, nearest, command }) =>
    `没有“${verb}”这个子命令。${guess(nearest)}\`${command} help\` 可列出全部子命令。`,
  'no-such-option': ({ verb, option, nearest }) => `${verb} 没有 --${option} 选项。${guess(nearest)}`,
  'option-needs-value': ({ option }) => `--${option} 需要一个值。`,
  'option-takes-no-value': ({ option }) => `--${option} 不接受值。`,
  'option-given-twice': ({ option }) => `--${option} 给了两次。`,
  'option-needs-number': ({ option, text }) => `--${option} 需要整数，而不是“${text}”。`,
  'too-few-words': ({ verb, usage }) => `${verb} 缺少参数。用法：${usage}`,
  'too-many-words': ({ word, usage }) => `这里不应出现“${word}”。用法：${usage}`,

  'export-previewed': ({ count, bytes, isSummary }) =>
    `${count} 条记录${isSummary ? '的汇总' : ''}，${bytes} 字节。批准之前不会写入任何内容。`,
  'export-empty': () => '0 条记录：没有选中任何任务。',
  'export-written': ({ count, file }) => `已将 ${count} 条记录写入 ${file}。`,
  'export-digest': ({ digest }) => `摘要：${digest}`,
  'exports-listed': ({ count }) => (count > 0 ? `共 ${count} 次批准，最新的在前` : '还没有导出过任何内容。'),
  'export-valid': ({ count, file, format }) => `${file} 有效：含 ${count} 条 ${format} 记录。`,
  'contract-written': ({ id, file }) => `已将 ${id} 的契约写入 ${file}。`,
  'contract-opened': ({ id, file }) => `已根据 ${file} 打开任务 ${id}。`,
  'contribution-written': ({ count, file, isSummary }) =>
    `已将 ${count} 条记录${isSummary ? '的汇总' : ''}写入 ${file}，没有上传任何内容。`,
  'contribution-revoked': ({ file, isKept }) =>
    `已撤销 ${file} 中的贡献。${isKept ? '该目录还有其他文件，因此予以保留。' : ''}请通知持有副本的人将其删除。`,
  'report-written': ({ count, file }) => `已将 ${count} 个任务的报告写入 ${file}。`,
  'tasks-deleted': ({ count, evidence, runs }) =>
    `已删除 ${count} 个任务，连同 ${evidence} 条证据和 ${runs} 次判定。会话日志未作改动。`,
  'route-kept': ({ route }) => `此主目录已在使用 ${route}。`,
  'route-changed': ({ count, from, to, backup }) =>
    `已将 ${count} 行从 ${from} 迁移到 ${to}。${backup ? `备份位于 ${backup}。` : ''}`,
  'backed-up': ({ tasks, findings, file }) =>
    `已将 ${tasks} 个任务和 ${findings} 条发现备份到 ${file}，并校验了副本。可用 \`outcome restore\` 恢复。`,
  'secrets-redacted': ({ count }) =>
    count === 0
      ? '没有记录含有密钥。'
      : `已对 ${count} 条记录脱敏。备份、.bak 文件和导出文件仍保留原有内容：请删除它们，并更换这些密钥。`,
  'secrets-not-wiped': () => '当时有其他进程正在读取，旧内容可能仍留在日志中。请再运行一次。',

  'finding-purged': ({ id }) => `已永久删除 ${id}。`,
  'finding-copies': ({ documents }) =>
    `账本无法清除以下位置的副本：${['会话日志', '之前的导出', ...documents].join('、')}。`,
  'rule-state': ({ id, state, file }) =>
    `${id} ${(RULE_STATES[state] ?? '不是 PATH 中的规则').replace('PATH', () => file)}。`,
  'findings-alike': ({ count, merged }) =>
    count === 0 ? '没有内容相同的发现。' : `${merged ? '已合并' : '找到'} ${count} 条近似重复的发现。`,
  'findings-moved': ({ count, from, to, stayed }) =>
    `已将 ${count} 条发现从 ${from} 移到 ${to}。${stayed > 0 ? `${stayed} 条重复的留在原处。` : ''}`,
  'findings-given': ({ values }) => `本项目中给定的值：${values || '无'}。`,
  'findings-exported': ({ count, file }) => `已将 ${count} 条发现导出到 ${file}。`,
  'findings-file-empty': ({ file }) => `${file} 是空的，没有导入任何内容。`,
  'findings-imported': ({ count, updated, skipped }) =>
    `已导入 ${count} 条发现${updated > 0 ? `，更新 ${updated} 条` : ''}${skipped > 0 ? `，跳过 ${skipped} 条重复的` : ''}。`,
}
