import type { Translation } from '../catalogue.ts'
import type { runs as english } from '../en/runs.ts'

export const runs: Translation<typeof english> = {
  'run-exited': ({ code }) => `退出码为 ${code}`,
  'run-exited-otherwise': ({ code, expected }) => `退出码为 ${code}，而非 ${expected}`,
  'run-passed': () => '测试已通过',
  'run-clean': ({ warnings }) => (warnings > 0 ? `没有错误，有 ${warnings} 个警告` : '没有错误'),
  'run-failed': () => '运行失败',
  'run-failed-but': ({ why }) => `运行失败，但${why}`,
  'run-never-started': () => '它根本没有运行',
  'run-folder-change-failed': () => '切换目录失败',
  'run-exit-code-unknown': () => '无法得知它自己的退出码',
  'run-exit-contradicted': () => '退出码为 0，但输出中的结果相互矛盾',
  'run-stopped-by-head': () => 'head 可能提前终止了它',
  'run-unfinished': () => '在输出最终汇总前就停止了',
  'summary-missing': ({ name }) => `缺少 ${name} 的最终汇总`,
  'summary-echoed': () => '命令行自己打印了一份汇总',

  'status-masked': ({ why }) => `退出码被掩盖，且${why}`,
  'output-unseen': () => '没有看到它的输出',
  'output-hidden': () => '它的输出没有显示',
  'output-without-result': () => '输出中看不出结果',
  'output-without-summary': () => '最终汇总没有显示',
  'output-without-errors': () => '错误输出没有显示',
  'output-without-threshold': () => '输出中看不出是否达到了阈值',
  'output-without-step': ({ name }) => `${name} 的结果没有显示`,
  'output-filtered': ({ by }) => `失败信息可能已被丢弃（${by}）`,
  'output-limit': () => '输出长度上限',
  'output-compound-filter': () => '复合命令',
  'output-of-other-command': ({ name }) => `汇总可能是 ${name} 打印的`,
  'output-disagrees': () => '输出中的结果相互矛盾',
  'output-from-old-log': () => '日志可能是旧的',
  'reporter-incomplete': () => '所用的报告格式不能显示所有类型的失败',
  'wrapper-opaque': ({ name }) => `不清楚 ${name} 还做了什么`,
  'task-runner-failed': () => '任务运行器报告了错误',
  'run-near-time-limit': () => '它可能因达到时限而被终止',

  'run-timed-out': () => '运行超时',
  'run-cancelled': () => '运行已取消',
  'run-without-exit-code': () => '结束时没有退出码',
  'run-signalled': ({ code }) => `被信号终止${code ? `（退出码 ${code}）` : ''}`,
  'program-not-found': ({ name }) => `未找到 ${name}`,
  'program-not-started': ({ code }) => {
    if (code === undefined) return '某个程序未找到或无法启动'
    return `某个程序${code === 127 ? '未找到' : '无法启动'}（退出码 ${code}）`
  },
  'script-not-defined': () => '命令行中的某个脚本、目标或程序不存在',
}
