// Whether a prompt asks for work on code. One that is missed here is caught at the agent's first look at a file.

const CHANGES =
  /(?:^|[.!?:,;]\s|\n|\b(?:please|you|to|and|then|let'?s|me) )(?:fix|implement|refactor|rename|debug|optimi[sz]e|migrate|upgrade|bump|deprecate|patch|revert)\b(?! (?:me|my)\b)/i
const SOFTWARE =
  /\b(?:(?:a|the|this|that) bug|tests|(?:unit|integration) test|test (?:suite|case|file)|codebase|repo|repository|traceback|stack trace|regression|endpoint|typescript|linter|pull request|refactoring|failing)\b/i
/** Everyday words, which mean code only beside a request to change something. */
const EDITS =
  /\b(?:add|change|create|extend|handle|improve|make|move|remove|delete|replace|support|update|write|return|raises?|throws?|crash\w*|fails?|broken|should)\b/i
const PARTS =
  /\b(?:test|bug|function|method|class|module|helper|field|option|flag|parameter|argument|api|component|handler|parser|validation|validator|route|schema|query|error|exception|feature|code|cli|config|script)(?:e?s)?\b/i
const IDENTIFIER =
  /`[^`]+`|\b[a-z]{2,}[A-Z][a-z]+|\b[a-z]+_[a-z]+|\w\(\)|\w\.(?:[cm]?[jt]sx?|py|go|rs|java|kt|rb|php|cs|cpp|c|h)\b/
const CHINESE =
  /修复|重构|调试|单测|测试|报错|代码|函数|接口|模块|组件|(?:实现|添加|新增|增加|修改|支持).{0,20}(?:功能|方法|参数|字段|选项|校验)/

const READ_CHARACTERS = 4_000

export function asksForCodeWork(prompt: string): boolean {
  const text = prompt.slice(0, READ_CHARACTERS)
  return (
    [CHANGES, SOFTWARE, IDENTIFIER, CHINESE].some((sign) => sign.test(text)) || (EDITS.test(text) && PARTS.test(text))
  )
}

const TESTS = /\b(?:tests?|specs?|suite|pytest|vitest|jest|rspec|phpunit|ctest|runtests)\b|测试|单测/i
const RUNNING = /\b(?:run|runs|running|execute[sd]?|invoked?|command|launch\w*)\b|运行|执行|命令|跑/i
/** "Tests are run with …" and "to run the tests, …", as opposed to a remark on some test. */
const INSTRUCTION =
  /^(?:always |you must )?run (?:the |all )*(?:\w+ )?(?:tests|suite) (?:with|via|using|through|from)\b|^to run (?:the |all )*(?:\w+ )?tests\b|^(?:the |all )*(?:\w+ )?(?:tests|suite)(?: here)? (?:\w+ ){0,3}runs? (?:only )?(?:with|via|using|through|from)\b|\btest command is\b|[用过].{1,80}(?:运行|执行|跑).{0,2}测试|(?:运行|执行|跑).{0,2}测试.{0,3}(?:用|命令)/i

/** Such a finding bears on any work on code, though the prompt seldom names it. */
export function tellsHowToTest({ statement, claimKind }: { statement: string; claimKind: string }): boolean {
  if (!TESTS.test(statement)) return false
  if (claimKind === 'procedure' || INSTRUCTION.test(statement)) return true
  return (claimKind === 'constraint' || claimKind === 'decision') && RUNNING.test(statement)
}
