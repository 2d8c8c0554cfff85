// The program that `describeFiles` starts. It answers each file with its description, in order.
import { describeFile } from '../../integrity/describe.ts'
import { parse } from './parse.ts'

process.on('message', async ({ path, text }: { path: string; text: string }) => {
  process.send?.(await describeFile(path, text, parse))
})
