import type { Translation } from '../catalogue.ts'
import type { care as english } from '../en/care.ts'

export const care: Translation<typeof english> = {
  'doctor-outcome-loop': ({ profile, isOff }) =>
    `${profile} 配置中装有 dsh-outcome-loop。它启用期间，${isOff ? '账本在该配置中停用，而且' : ''}它会覆盖其他程序写入 outcome_loop.json 的内容`,
  'doctor-in-profile': ({ profile, what }) => `在 ${profile} 配置中，${what}`,
  'doctor-secrets': ({ count }) => `早期版本在 ${count} 条记录中保存了疑似密钥的内容，未经脱敏`,
  'doctor-turned-off': ({ fault }) => `此宿主因以下故障停用了账本：${fault}`,
  'doctor-no-fingerprint': ({ why }) => `无法计算此目录的指纹：${why}`,

  'remedy-outcome-loop': ({ profile }) =>
    `请运行 \`dsh plugin --profile ${profile} remove dsh-outcome-loop\`，其数据会保留。`,
  'remedy-git': () => '请先让 git 在那里正常工作，再给智能体发一条消息。',
  'remedy-upgrade': ({ restart }) => `请升级 dsh-outcome-ledger${restart ? '，然后重启 DSH' : ''}。`,
  'remedy-secrets': () => '请运行 `outcome doctor --remove-secrets`。',
  'remedy-restart': ({ later }) => `请${later ? '在修复之后' : ''}重启此宿主。`,
  'remedy-project-file': () => '请更正项目文件。在此之前，这里的新任务没有任何检查。',
  'remedy-folder': () => '请修复该问题，或改在项目自己的目录中工作。在此之前，这里的任务都无法通过。',
  'remedy-setting': () => '请更正该设置，然后重启 DSH。',
  'remedy-lock': ({ file }) => `请停止所有 DSH 宿主并删除 ${file}，其中没有数据。`,
  'remedy-install': () => '请用运行它的那个 Node 重新安装 dsh-outcome-ledger。',
  'remedy-home': () => '请让 DSH_HOME 指向一个目录，或移走占用该路径的文件。',
  'remedy-restore': ({ backup, isJson }) =>
    [
      `请停止所有 DSH 宿主，${backup ? '然后' : '如有备份则'}运行 \`outcome restore ${backup ?? 'FOLDER'}\`。`,
      isJson ? '也可以用编辑器更正该文件。' : 'sqlite3 程序的 .recover 或许能从副本中救回记录。',
      '如要从头开始，把该文件移到别处即可。',
    ].join(''),
  'remedy-locked': () => '请结束占用它的程序，例如数据库浏览器或被挂起的宿主。之后运行中的宿主会自动补记。',
  'remedy-full': () => '请释放一些磁盘空间。之后运行中的宿主会自动补记。',
  'remedy-read-only': ({ folder }) => `请为自己开放该文件及整个 ${folder} 的写权限，然后重启 DSH。`,
  'remedy-version': () =>
    '请在所有配置和命令行中使用写入它的那个 dsh-outcome-ledger 版本或更新的版本，或用 `outcome restore` 恢复较早的备份。',

  'doctor-no-check': () => '此目录中没有找到检查。请在 .dsh/outcome.yml 中指定，或使用 `check COMMAND`。',
  'doctor-no-profile': () =>
    '此主目录的各个配置都没有安装本插件，因此不会记录任何会话。可用 `dsh plugin --profile NAME add` 安装。',
  'doctor-other-release': ({ profile, theirs, ours }) =>
    `${profile} 配置中的版本是 ${theirs}，而当前是 ${ours}。请保持一致。`,
  'storage-json-unread': ({ file }) =>
    `此主目录把任务保存在 sqlite 中，因此不会读取 ${file}。\`outcome migrate --to sqlite\` 可并入其中的任务。`,
  'storage-other-route': ({ backend, route }) =>
    `storage.backend 是 ${backend}，但此主目录的任务保存在 ${route} 中，并将继续如此。\`outcome migrate --to ${backend}\` 可迁移它们。`,
  'storage-json-slow': ({ file, mebibytes }) =>
    `${file} 已增长到 ${mebibytes} MiB，而每次写入都要重写整个文件。\`outcome migrate --to sqlite\` 可恢复速度。`,
}
