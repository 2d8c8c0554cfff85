import type { HostFeature } from '../../host-features.ts'
import { type Translation, typed } from '../catalogue.ts'
import type { host as english } from '../en/host.ts'

const FEATURE_NAMES: Record<HostFeature, string> = {
  sessions: '跟踪会话',
  calls: '读取智能体运行的检查',
  jobs: '跟踪后台运行',
  git: '使用 git（忽略规则和项目标识）',
  checks: '运行检查',
  gate: '门禁',
  recall: '召回发现',
  tools: '向智能体提供发现工具',
  commands: '斜杠命令',
  page: '为状态条和标签页提供数据',
  history: '读取已保存的会话',
}

export const host: Translation<typeof english> = {
  'host-feature': ({ feature }) => FEATURE_NAMES[feature],
  'host-feature-missing': ({ feature, why }) => `当前宿主不支持${FEATURE_NAMES[feature]}：${why}`,
  'host-gaps': ({ first, more }, audience) =>
    `${first}。${typed(audience, 'doctor')} 可列出${more > 0 ? `另外 ${more} 项` : '可用的功能'}。`,
  'host-lacks': ({ name }) => `它没有 ${name}`,
  'host-log-format': ({ version }) => `它的会话日志格式 ${version} 比本插件更新`,
  'host-shell-result': () => '它的 shell 工具返回了无法识别的结果',
  'host-log-too-new': ({ version }) =>
    `该会话由更新的 DSH 以日志格式 ${version} 写入，当前版本无法读取。请在那个 DSH 中运行 backfill。`,
  'run-status-contradicts-output': () => '输出显示通过，但命令行的退出状态表明它失败了',
  'windows-scripts-disabled': () => 'PowerShell 的执行策略阻止了脚本运行；请改用对应的 .cmd，例如 npm.cmd',
  'windows-silent-shim': ({ name }) => `它没有任何输出，${name}.ps1 无法启动 Node 时就是这样；请改用 ${name}.cmd`,
  'windows-no-chains': () => 'Windows PowerShell 5.1 不支持 && 和 ||，整行命令都没有运行',
  'windows-spawn-refused': () => '沙箱不允许它启动其他程序（spawn EPERM）；请放宽权限后重新运行',
  'git-not-started': ({ cause }) => `git 无法使用（${cause}）`,
}
