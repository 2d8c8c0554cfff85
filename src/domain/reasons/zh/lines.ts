import type { Translation } from '../catalogue.ts'
import type { lines as english } from '../en/lines.ts'

const HIDDEN_CODE = { eval: 'eval ', source: '用 source 载入的脚本', function: '某个函数' }

export const lines: Translation<typeof english> = {
  'line-too-complex': () => '命令行过于复杂，或无法解析',
  'line-runs-no-check': () => '命令行没有运行任何检查',
  'line-uses': ({ words }) => `命令行使用了 ${words}`,
  'line-computes-exports': () => '命令行导出了运行时才算出的变量',
  'line-starts-coprocess': () => '命令行启动了协进程',

  'shell-state-unknown': () => '常驻 shell 的状态未知',
  'shell-runs-nothing': () => 'shell 被设为不执行命令',
  'shell-option-conditional': () => '某个 shell 选项只在特定条件下才会设置',
  'shell-trap': () => 'trap 可能改变退出码',
  'shell-shopt': () => 'shopt 改变了 shell 执行命令的方式',
  'shell-hidden-code': ({ by }) => `${HIDDEN_CODE[by]}可能改变了命令的含义`,

  'command-redefined': ({ name }) => `${name} 在 shell 中被重新定义`,
  'command-shadowed': ({ file, name }) => `${file} 顶替了 ${name}`,
  'command-path-changed': ({ name }) => `${name} 已被修改，该命令可能指向另一个程序`,
  'command-variable-for-function': ({ name }) => `调用函数时设置了 ${name}`,
  'command-in-loop': ({ isCase }) => `它在${isCase ? ' case 语句' : '循环'}中运行`,
  'command-folder-unknown': () => '无法确定它在哪个目录运行',
  'command-may-run-elsewhere': ({ words }) => `${words} 可能让它在别处运行`,
  'command-not-followed': ({ name }) => `它经由 ${name} 运行，无法跟踪`,
  'make-skips-target': ({ name }) => `“${name}”与已有的文件或目录同名，又不在 .PHONY 中，make 会跳过它`,
  'make-disarmed': () => 'make 被要求不执行命令，或忽略命令的失败',

  'ran-with': ({ words }) => `运行时带有 ${words}`,
  'ran-without': ({ words }) => `运行时缺少 ${words}`,
  'ran-with-variable': ({ name }) => `运行时设置了 ${name}，可能因此筛选了测试`,
  'ran-without-variable': ({ name }) => `运行时没有设置 ${name}`,
  'ran-other-program': ({ ran, wanted }) => `运行的是 ${ran}，而不是 ${wanted}`,
  'ran-other-input': () => '它读取的是别的输入',
  'ran-other-order': () => '检查的各部分没有按原顺序运行',
  'ran-other-tests': () => '运行了该检查之外的测试',
  'ran-only': ({ words }) => `只运行了 ${words}`,
  'ran-only-on': ({ words }) => `只检查了 ${words}`,
  'ran-on-more': ({ words }) => `检查了 ${words}，超出了该检查的范围`,
  'ran-a-part': () => '只运行了该检查的一部分',
  'ran-leaving-out': ({ words }) => `漏掉了 ${words}`,
  'ran-only-tools': ({ tools }) => `只运行了 ${tools.join('、')}`,
  'ran-stashed': () => '运行时改动已被 stash',
  'ran-on-other-code': () => '运行所用的既不是起始代码，也不是最终代码',
  'ran-no-test-file': ({ words }) => `${words} 不是测试文件`,
}
