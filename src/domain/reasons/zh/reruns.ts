import type { Translation } from '../catalogue.ts'
import type { reruns as english } from '../en/reruns.ts'

export const reruns: Translation<typeof english> = {
  'copy-too-large': ({ files, mib }) => `项目（含 git 忽略的文件）超过 ${files} 个文件或 ${mib} MiB，无法复制`,
  'start-file-lost': ({ path }) => `无法把 ${path} 还原成任务开始时的样子`,
}
