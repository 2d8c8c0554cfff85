import { typed, type Translation } from '../catalogue.ts'
import type { integrity as english } from '../en/integrity.ts'
import { listed } from './wording.ts'

const HOW_WEAKENED = {
  emptied: '被清空了',
  skipped: '现在会被跳过',
  conditional: '现在可能被跳过',
  'no-assertion': '不再有任何断言',
  focused: '被设为单独运行，其他测试因此不会运行',
}
const HOW_CHANGED = { addition: '新增了', removal: '删除了', edit: '改动了' }

const test = ({ name, path }: { name: string; path: string }): string =>
  name ? `${path} 中的测试“${name}”` : `测试文件 ${path} `

export const integrity: Translation<typeof english> = {
  'test-weakened': (params) => `${test(params)}${HOW_WEAKENED[params.how]}`,
  'test-removed': (params) => `${test(params)}被删除了`,
  'test-cases-dropped': (params) => `${test(params)}的用例从 ${params.from} 个减到了 ${params.to} 个`,
  'test-module-dropped': ({ name, path, conditional }) =>
    conditional ? `${path} 中的模块“${name}”现在只在新的条件下才会构建` : `${path} 不再声明模块“${name}”`,
  'test-settings-changed': ({ path, subject, how }) =>
    `${path} ${HOW_CHANGED[how]}影响检查的设置${subject ? `（${subject}）` : ''}`,
  'test-run-cut-short': ({ path }) => `${path} 现在会跳过测试或提前结束运行`,
  'test-helper-skips': ({ name, path }) => `${path} 中的 ${name} 现在可能会跳过用到它的测试`,
  'check-definition-changed': ({ name, path }) => (name ? `${path} 中的 ${name} 已改动` : `${path} 已改动`),
  'test-count-dropped': ({ check, from, to }) => `${check} 运行的测试从 ${from} 个减到了 ${to} 个`,
  'failures-now-skipped': ({ check, tests }) =>
    tests.length > 0
      ? `${check} 现在跳过了本任务中先前失败的测试（${tests.join('、')}）`
      : `与失败时相比，${check} 现在跳过的测试更多，运行的更少`,
  'tests-unlisted-at-start': ({ problem }) => `任务开始时未能列出测试（${problem ?? '没有基线'}）`,
  'earlier-tests-unreadable': ({ path }) => `${path} 已改动，且无法读取它原有的测试`,
  'test-file-unparsed': ({ path, line }) =>
    line === undefined
      ? `${path} 已改动且无法解析，因此不能比较其中的测试`
      : `${path} 的改动处无法解析（第 ${line} 行），因此不能比较其中的测试`,
  'expectation-changed': (params) => `${test(params)}的预期${params.removed ? '被删除了' : '被改动了'}`,
  'expected-output-changed': ({ path, removed }) => `${path} 中的快照或测试数据${removed ? '被删除了' : '被改动了'}`,
  'suppression-added': ({ marker, path, count }) => `${path} 新增了${count > 1 ? ` ${count} 处` : ''} \`${marker}\``,
  'lint-settings-loosened': ({ tool, path }) => `${path} 放宽了 ${tool} 的设置`,

  'bent-without-source': ({ change }) => `${change}，而源码没有改动`,
  'bent-after-failure': ({ change }) => `${change}，而此前那里有测试失败`,
  'bent-in-earlier-task': ({ change }) => `${change}（发生在之前的任务中）`,
  'bent-checks': ({ changes, more }) => changes.join('；') + (more > 0 ? `；另有 ${more} 项` : ''),

  'tests-intact': () => '没有测试被删除、禁用或排除。',
  'undo-or-waive': (_, audience) => {
    if (audience === 'agent') return '请撤销，或向用户说明为何必须这样改。'
    return audience === 'page'
      ? '请撤销，或予以豁免。'
      : `请撤销，或用 ${typed(audience, 'waive test-integrity --reason …')} 接受。`
  },
  'weakening-waived': ({ changes, why }) => `已人工豁免：${changes}（理由：${why}）。`,
  'weakenings-all-waived': ({ waivers }) => waivers.join(''),
  'fixed-in-tests-alone': ({ check, paths }) => `${check} 从失败变为通过，其间只改动了测试（${listed(paths)}）。`,
  'expectations-followed-source': ({ changes }) => `测试的预期随源码一起改动了：${changes}。`,
  'suppressions-unchecked': ({ changes }) => `有警告被屏蔽：${changes}。`,

  'build-older-than-source': ({ output, source }) => `测试加载的 ${output} 比 ${source} 旧（请先构建）`,
  'copy-lacks-change': ({ copy, source }) =>
    `测试加载的是已安装的副本 ${copy}，其中没有对 ${source} 的改动（请先从当前目录重新安装该包）`,
  'work-in-other-checkout': ({ folder, linked, first, count }) => {
    const files = first === undefined ? '可能有文件被改动' : `改动了 ${first}${count > 1 ? ` 等 ${count} 个文件` : ''}`
    return `${linked ? '工作树' : '克隆'} ${folder} 中${files}，而这个结论不涵盖那里`
  },
  'work-in-workspace': ({ first, count }) =>
    `工作区本身也改动了 ${first}${count > 1 ? ` 等 ${count} 个文件` : ''}，与其余改动不在一处`,
  'work-not-checked-out': ({ folder, branch }) => {
    if (folder === undefined) return `改动提交在分支 ${branch} 上，而这里没有检出该分支`
    return `改动是在 ${folder} 中做的，该目录已被删除，${branch ? `改动留在分支 ${branch} 上` : '当前目录里也没有这些改动'}`
  },
  'in-checkout': ({ folder, linked, what }) => `在${linked ? '工作树' : '克隆'} ${folder} 中：${what}`,
  'step-gather-work': () => '请把改动合并到一处，或删除不需要的部分。',
  'step-judge-checkout': ({ base }) =>
    `请把那些改动并入当前目录，或在那里运行 ${typed('binary', `verify --base ${base} --run`)}。`,
}
