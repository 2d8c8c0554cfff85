import { describeJavaScript } from './languages/javascript.ts'
import type { FileTests } from './schema.ts'

export { type FileTests, fileTestsSchema } from './schema.ts'

export async function describeFile(path: string, text: string): Promise<FileTests> {
  return /\.[cm]?[jt]sx?$/.test(path) ? describeJavaScript(text.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n'), path) : { tests: [], sections: [] }
}
