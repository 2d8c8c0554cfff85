import type { Translation } from '../catalogue.ts'
import type { readers as english } from '../en/readers.ts'

const inBrackets = ({ names, more }: { names: readonly string[]; more: boolean }): string =>
  names.length === 0 ? '' : `（${names.join('、')}${more ? ' 等' : ''}）`

export const readers: Translation<typeof english> = {
  'count-passed': ({ passed, skipped }) => `${passed} 个测试通过${skipped > 0 ? `，${skipped} 个跳过` : ''}`,
  'count-failed': ({ failed, total, ...named }) => `${total} 个测试中有 ${failed} 个失败${inBrackets(named)}`,
  'count-errors': ({ tool, errors }) => `${tool} 报告了${errors > 0 ? ` ${errors} 个` : ''}错误`,
  'with-test-names': ({ failure, ...named }) => `${failure}${inBrackets(named)}`,
  'two-failures': ({ first, second }) => `${first}，且${second}`,

  'tests-failed': () => '有测试失败',
  'suite-failed': () => '有测试套件失败',
  'test-group-failed': () => '有一组测试失败',
  'snapshot-failed': () => '有快照不匹配',
  'test-file-not-loaded': () => '有测试文件加载失败',
  'test-file-not-run': () => '有测试文件未能运行',
  'package-not-built': () => '有包构建失败',
  'not-compiled': () => '编译未通过',
  'build-failed': () => '构建失败',
  'environment-failed': () => '某个环境中有命令失败',
  'runner-broke': () => '运行异常中断',
  'bailed-out': () => '运行被中途放弃',
  'test-panicked': () => '有测试发生 panic',
  'test-binary-crashed': () => '有测试程序崩溃',
  'test-ended-process': () => '有测试结束了进程',
  'error-outside-tests': () => '测试之外抛出了错误',
  'error-outside-examples': () => '用例之外发生了错误',
  'code-ran-late': () => '测试结束后仍有代码在运行',
  'coverage-missed': () => '覆盖率未达到阈值',
  'too-many-warnings': () => '警告过多',

  'process-crashed': () => '有进程崩溃',
  'exception-after-summary': () => '汇总之后出现了异常',
  'snapshot-obsolete': () => '有快照已过时',
  'runner-warned': ({ tool }) => `${tool} 自身给出了警告`,

  'no-test-ran': () => '没有运行任何测试',
  'test-task-unseen': () => 'Gradle 的输出未表明有测试任务运行过（请去掉 -q、-x 或过滤后再运行）',
  'no-test-file-found': () => '没有找到测试文件',
  'no-file-to-check': ({ tool }) => `${tool} 没有找到可检查的文件`,
  'nothing-to-check': ({ tool }) => `${tool} 没有找到可检查的内容`,
  'no-project-found': ({ tool }) => `${tool} 没有找到项目`,
  'no-compiler-input': () => '编译器没有输入文件',
  'arguments-refused': ({ tool }) => `${tool} 不接受给它的参数`,
  'tool-not-started': ({ tool }) => `${tool} 未能启动`,
  'dependencies-unavailable': ({ tool }) => `${tool} 无法获取构建所需的依赖`,

  'junit-not-string': () => '报告必须是字符串',
  'junit-malformed': () => '报告不是格式正确的 XML',
  'junit-other-format': () => '该文件不是 JUnit 报告',
  'junit-suite-failed': () => '报告记录了测试用例之外的失败',
  'junit-interrupted': () => '运行在某个测试的中途停止了',
  'junit-omits-files': ({ producer }) => `${producer} 的报告会遗漏加载失败的测试文件`,
}
