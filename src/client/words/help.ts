// `help` in Chinese. The English is with each verb, and comes with the reply.

const TASK_FILTERS = `--all 指所有项目，可加筛选：--status passed,failed,inconclusive,not-run；--disposition accepted,rejected,revised,abandoned,none；
--since DATE 和 --until DATE（如 2026-01-31，按 UTC，含首尾两天）；--training-candidates。`
const DECISION = '它只决定人工条件，不改变其他条件：未通过的任务即使被接受，结论仍是未通过。'

const FINDING_FILTERS = `筛选：--kind KIND、--state STATE、--tag TAG、--policy POLICY、--global、--proposed（已提议为规则）、
--applicability applicable|needs_revalidation|unknown|incompatible、--lifecycle STATE 或 --all（不限于现行的）、
--limit N、--offset N。--given KEY=VALUE 仅为本次查询给出范围键的值。`
const EVIDENCE = `证据（均可重复给出）：
  --file, --log, --doc PATH[:LINE[-LINE]]  项目中的行；这些行改动后，发现需要重新验证
  --command LINE                           账本见到运行过的检查
  --commit REV, --said WORDS               某次提交；你本人的陈述
  --evidence ID                            另一条发现的证据
  --url URL, --note TEXT                   仅作为你的说法保存`
const SCOPE = `范围（不给则适用于整个项目）：
  --match KEY=VALUE      限定条件：branch、commit、os、arch、file、dep.NAME、node、python、go、rust、java、ruby、php，
                         或任何用 given 设定了值的键，如 task、runtime.dtype
  --context KEY=VALUE    背景信息，不作为条件
  --revalidate-on WHAT   code_change、config_change、dependency_change、runtime_change、branch_change`
const CLAIM = `KIND：observation、diagnosis、constraint、decision、procedure。
还可给出 --details TEXT、--tag TAG 和 --policy always|relevant|on_demand|never。
${EVIDENCE}
${SCOPE}`

/** By verb: its summary, then its details. */
type Verbs = Record<string, readonly [summary: string, details?: string] | undefined>

const outcome: Verbs = {
  status: ['当前代码的结论', '命令行程序的退出码：通过或只改了文档为 0，未通过为 1，其余为 2。'],
  list: ['本项目的任务，最新的在前', '--all 列出所有项目。不给 --limit 时，文本只列最新的 20 个，--json 列出全部。'],
  show: ['一个任务，及其按时间排列的证据和结论'],
  new: ['关闭当前任务，另开一个', '在对话之外使用时，此目录中的下一个会话会接手该任务。'],
  check: [
    '添加、列出或移除任务的验收条件',
    `check COMMAND [--expect CODE]                      退出码为 0 或 CODE
check --min-passed N --max-failed N [--report FILE] [COMMAND]   按测试数量判定
check --max-errors N --max-warnings N COMMAND      按诊断数量判定
check --exists PATH | --absent PATH
check --file PATH --sha256 HEX | --file PATH --schema SCHEMA_FILE
check --allow FOLDER --forbid FOLDER               允许或禁止改动的目录，均可重复
check --manual QUESTION                            由 accept 或 reject 决定
check --verifier ID [--params JSON]                由另一个插件决定
以上都可加 --description TEXT、--max-age SECONDS 和 --warning。命令不加引号时，选项要写在它前面。`,
  ],
  verify: [
    '记录结论；加 --run 则先运行检查',
    `没有任务或任务已被接受时，--run 会新开一个。退出码与 status 相同。
--base REF          以 REF 处项目的检查，评判分支离开 REF 之后的全部改动
--deep              与 --run 同用：逐块撤销改动，列出没有测试能察觉的部分
--format markdown   输出用于拉取请求的摘要`,
  ],
  accept: ['接受成果，并关闭任务', DECISION],
  reject: ['拒绝成果，并关闭任务', DECISION],
  revise: ['要求修改；任务保持打开', DECISION],
  abandon: ['关闭任务，不作评判', DECISION],
  waive: [
    '豁免 test-integrity 指出的测试改动，或改动前就已失败的测试',
    '豁免只涵盖现状，不包括之后的改动，并会随每次结论一同显示。原有的失败在本项目中保持已知，直到它通过一次。',
  ],
  gate: [
    '查看或设置本项目的门禁',
    '它保存在你的主目录而不是项目中。`default` 恢复为你的设置，OUTCOME_GATE 优先于两者。',
  ],
  export: [
    '预览导出内容，经你批准后写入',
    `不给 --out 时只显示将写入的内容。给了 --out 会先询问，除非用 --approve 给出预览的摘要。\n${TASK_FILTERS}`,
  ],
  exports: ['列出已批准的导出和贡献'],
  validate: ['按 schema 校验导出文件'],
  'export-contract': ['把任务的目标和条件显示或写成契约文件'],
  import: ['根据契约文件打开任务', '无论门禁如何设置，其中的命令只在你执行 `verify --run` 时运行。'],
  contribute: [
    '写出带同意记录的数据集，或将其撤销',
    `设置 contribution.enabled 之后才可用。不会上传任何内容。--summary-only 只给出计数和合计，不含记录。\nTASKS 是任务 id，或 --all。${TASK_FILTERS}`,
  ],
  report: ['按项目、模型和周统计结论、决定与费用', '--html 生成带图表的独立网页，写入 FILE 或标准输出。'],
  backfill: ['根据安装之前的会话补建任务', '它需要宿主。在终端中：dsh --profile headless "/outcome backfill"'],
  delete: ['删除任务及其证据；会话日志保留', `会先询问，除非给了 --yes。\n${TASK_FILTERS}`],
  migrate: ['把所有任务迁移到另一种存储方式', '会保留备份，宿主运行期间也可安全执行。'],
  doctor: [
    '检查账本和此目录，并说明故障的处理办法',
    '它读取每条记录，但不作改动。发现问题时命令行程序的退出码为 1。--remove-secrets 对早期版本保存的密钥脱敏，会先询问，除非给了 --yes。',
  ],
  backup: [
    '把所有任务和发现复制到新目录',
    '宿主运行期间也可安全执行。不给 FOLDER（或 --out FOLDER）时，副本存入 DSH 主目录下的 outcome-ledger/backups。',
  ],
  restore: [
    '用备份替换账本',
    '只能用命令行程序执行，且须先停止所有 DSH 宿主。被替换的内容会留作备份。会先询问，除非给了 --yes。',
  ],
}

const findings: Verbs = {
  list: ['本项目的发现，最新的在前', FINDING_FILTERS],
  search: ['按文字、id 或引用的文件查找发现，最相关的在前', FINDING_FILTERS],
  show: ['一条发现及其证据、关联和历史，以及它为何适用或不适用'],
  add: ['记录一个论断', CLAIM],
  cite: ['添加支持或反对某条发现的证据', EVIDENCE],
  assess: [
    '评估证据对发现的支持程度',
    `STATE：unassessed、provisional、supported、contested、refuted、inconclusive、not_applicable。\n${EVIDENCE}`,
  ],
  refute: ['把发现标为错误，之后召回时会注明已排除', EVIDENCE],
  revalidate: ['确认发现仍然成立', `不给新证据时，已改动的引用行以其当前位置为准。\n${EVIDENCE}`],
  supersede: [
    '用更正取代一条发现，历史中两者都保留',
    `未另行给出时，沿用原来的类型、范围、标签、策略和仍然适用的详情。\n仍然成立的证据会列出供选用，--keep-evidence 则直接沿用。\n${CLAIM}`,
  ],
  relate: [
    '说明两条发现的关系',
    'RELATION：supersedes、derived_from、contradicts、duplicate_of、related_to。duplicate_of 会归档前一条。',
  ],
  scope: ['修改发现的适用范围', `给出的内容会替换范围中的对应部分。--clear 先清除所有条件和触发项。\n${SCOPE}`],
  tag: ['添加或移除标签'],
  policy: [
    '选择发现何时提供给模型',
    'always：随每条消息。relevant：随相关的消息。on_demand：模型搜索时。never：搜索时也不提供。',
  ],
  demote: ['把常设规则降为普通发现，只随相关的消息召回'],
  global: ['把发现共享给所有项目，或收回到本项目'],
  withdraw: ['撤回发现，保留其历史'],
  archive: ['归档发现，不再搜索和召回'],
  restore: ['恢复已撤回或已归档的发现'],
  purge: ['永久删除发现及其历史', '用于不得保留的内容。如要更正，请用 refute、supersede 或 withdraw。'],
  tidy: [
    '找出措辞不同而内容相同的发现，并提议合并',
    '保留的那条会获得其余各条的证据和标签，其余的被归档。给了 ID 则只合并它所在的一组，并保留它。',
  ],
  move: ['把发现移到另一个项目，或从那里移入本项目', 'PROJECT 是项目的目录、远程地址或名称。'],
  given: ['查看或设置账本无法自行读取的范围键的值，如 task、runtime.dtype'],
  link: ['把发现关联到项目中的文档'],
  promote: ['提议把发现写成 AGENTS.md 中的规则，并查看差异'],
  diff: ['查看提议的规则会带来的改动，或已写入的规则需要的更新'],
  approve: ['看过差异后批准提议的规则', 'DIGEST 随差异一同显示。不给它时，会先显示差异再询问你。'],
  reject: ['驳回提议的规则'],
  apply: ['把已批准的规则写入文档，或凭差异的摘要更新已写入的规则'],
  export: ['把本项目的发现连同历史写成 JSON Lines', '在终端中，不给 FILE 时写到标准输出。'],
  import: [
    '把发现读入本项目，并合并已有发现的更新',
    `FILE 是 export 写出的文件，或每行形如 {"statement", "claim_kind", "details"?, "tags"?, "scope"?, "retrieval_policy"?} 的 JSON Lines。
文件中设为全局或始终召回的内容按普通发现导入，除非你同意或加上 --trust。`,
  ],
}

export const HELP_IN_CHINESE = { outcome, findings }
