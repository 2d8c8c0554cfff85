import { shortNames } from '../../wording.ts'
import { typed, type Translation } from '../catalogue.ts'
import type { change as english } from '../en/change.ts'
import { listed } from './wording.ts'

const names = ({ tests, count }: { tests: readonly string[]; count: number }): string =>
  `${shortNames(tests).join('、')}${count > 3 ? ' 等' : ''}`

export const change: Translation<typeof english> = {
  'only-prose-changed': () => '只改动了文档。',
  'only-question-asked': () => '请求只是提问，也没有任何改动。',
  'check-itself-not-run': ({ check }) => `${check} 本身尚未在此通过，它检查的可能不止这些测试。`,
  'other-tools-not-run': ({ check, tools }) => `${check} 还会运行 ${tools.join('、')}，尚不知在这份代码上能否通过。`,
  'other-tools-fail': ({ check, tools }) => `相关测试已通过，但 ${check} 还会运行的 ${tools.join('、')} 失败了`,
  'no-file-changed': () => '没有改动任何文件。',
  'tests-in-source': ({ paths }) => `${paths.join('、')} 内的测试有新增或修改。`,
  'no-test-changed': () => '没有新增或修改任何测试。',
  'tests-changed': ({ count }) => `新增或修改了 ${count} 个测试文件。`,
  'check-untouched': ({ check }) => `${check} 所测试的内容没有改动。`,

  'whole-suite-passed': ({ commands, passed }) =>
    `${listed(commands)}：整个测试套件通过${passed ? `（${passed} 个测试）` : ''}。`,
  'related-tests-passed': ({ passed, files, of }) =>
    `与改动相关的${passed ? ` ${passed} 个` : ''}测试通过，涉及 ${of} 个测试文件中的 ${files} 个。`,
  'related-tests-missing': ({ files, inPart, othersPassed }) =>
    `${othersPassed ? '其他测试已通过，但 ' : ''}${listed(files)} 与改动相关，尚未${inPart ? '完整' : ''}运行`,
  'ran-only-some': ({ check }) => `${check} 通过了，但它不是完整的检查`,
  'run-not-believed': () => '某个选项、变量或脚本可能改变了它所测试的内容',
  'new-tests-not-run': ({ files }) => `新增了 ${listed(files)}，但测试运行器没有收集到`,
  'step-include-tests': () => '请像其他测试那样命名或注册新测试，然后运行。',
  'run-without-build': () => '此前没有看到这份代码构建成功',
  'too-many-ignored': () => '`ignore` 涵盖的文件过多或过大，无法比较；请让 git 忽略它们',
  'driver-of-the-task': ({ path }) => `${path} 是本任务写入或修改的，它的输出不能作为证据`,
  'module-not-installed': ({ name }) => `未安装模块 ${name}，因此没有运行任何测试`,

  'failures-beside-old': (failures) => {
    const blamed = `${failures.count} 个${failures.areNew ? '新的失败' : '测试失败'}（${names(failures)}）`
    return failures.old > 0 ? `${blamed}，另有 ${failures.old} 个在改动前就已失败` : blamed
  },
  'failures-remain': (failures) => `请求所提到的 ${failures.count} 个测试仍然失败（${names(failures)}）`,
  'stopped-at-old-failure': ({ check }) => `没有新的失败，但 ${check} 在原有的失败处停止，其余部分未运行`,
  'failures-not-rerun': (failures) =>
    `${failures.check} 中有 ${failures.count} 个测试失败（${names(failures)}），最后一次修改后尚未重新运行`,
  'failures-unnamed': ({ check, count }) =>
    `${check}：${count} 个测试失败，改动前的失败也不比这少，但从输出看不出是否为同一批测试`,
  'failures-uncounted': ({ check }) => `${check} 失败了，改动前也有测试失败，但从输出看不出是否有新的失败`,
  'tool-failed-before': ({ check, tool }) => `${check}：${tool} 报告了错误，改动前也是如此，尚不知其中是否有新的`,
  'step-fix-or-declare': (_, audience) =>
    audience === 'agent'
      ? '请修复改动引起的错误，其余的请告知用户。'
      : '请修复，或在 .dsh/outcome.yml 中声明不含该工具的检查。',
  'only-old-failures': (failures) =>
    `没有新的失败，但有 ${failures.count} 个测试在改动前后都失败（${names(failures)}）`,
  'passed-beside-old': ({ check, passed }) => `${check}：${passed} 个测试通过，没有新的失败。`,
  'old-failures-excused': (failures) => `${failures.count} 个测试在改动前就已失败，不计入结论（${names(failures)}）。`,
  'old-failures-waived': (failures) => `${failures.count} 个原有失败（${names(failures)}）`,
  'failure-outside-checks': ({ check, failures }) =>
    `${check} 不是此任务的检查，但它失败了${failures.length > 0 ? `（${listed(shortNames(failures, Infinity))}）` : ''}。`,
  'failures-not-compared': (_, audience) => {
    const offer = audience === 'page' ? '运行检查' : `${typed(audience, 'verify --run')} `
    return `尚不清楚改动前是否就已失败。${audience === 'agent' ? '' : `${offer}会在改动前的代码上重试。`}`
  },

  'turn-ended-early': ({ code }) => {
    const how = { 'model-error': '因模型出错而结束', 'max-tokens': '因达到 token 上限而结束', 'task-blocked': '被阻止' }
    return `上一轮${how[code]}（${code}），工作可能尚未完成。`
  },

  'step-run-command': ({ command }) => `请运行 \`${command}\`。`,
  'step-run-check': ({ check }) => `请运行 ${check}。`,
  'step-show-names': () => '请在改动前后各运行一次，且不要截断输出。',
  'step-waive-old': (_, audience) => {
    if (audience === 'agent') return '如果属于本任务，请修复；否则请告知用户。'
    return `如果这在意料之中，请${audience === 'page' ? '将其标记为已知' : `用 ${typed(audience, 'waive old-failures --reason …')} 确认`}。`
  },
}
