// Faults to plant in real test files: the files, the kind of fault, where it can go, and what goes there.
const JS = /\.[cm]?[jt]sx?$/
const [PY, GO, RS, RB, PHP, JVM, CS, CPP] = [
  /\.py$/,
  /\.go$/,
  /\.rs$/,
  /\.rb$/,
  /\.php$/,
  /\.(?:java|kt)$/,
  /\.cs$/,
  /\.(?:cc|cpp)$/,
]

const JS_TEST = /^( *)(it|test)(\(['"].*\) *(?:=> *)?\{\n)(?! *(?:\}|\/\/))/gm
const PY_TEST = /^( {0,4})def (test_\w*\(.*\).*:\n)/gm
const GO_TEST = /^func (Test\w+\(t \*testing.T\) \{\n)/gm
const RS_TEST = /^( *)#\[test\]\n( *fn .*\{\n)/gm
const RB_TEST = /^( *)it (['"].* do\n)/gm
const PHP_TEST = /function (test\w+\(\).*\n *\{\n)/g
const JVM_TEST = /^( *)@Test\s(.*\{\n)/gm
const CS_TEST = /^( *)\[Fact\]\n(.*\n *\{\n)/gm
const CPP_TEST = /^(TEST(?:_F)?\(\w+, )(\w+\) \{\n)/gm

/** A line that asserts, and ends in a number or a short string. */
const ASSERTS = String.raw`^([ \t]*(?:assert|expect\(|self\.assert|Assert\.|\$this->assert|self::assert|EXPECT_|\.expect\(|[\w.()[\]]+\.must_equal|if \w+ != )[^\n"'#/]*?)`
const EXPECTED_NUMBER = new RegExp(String.raw`${ASSERTS}\b(\d+)\b`, 'gm')
const EXPECTED_STRING = new RegExp(
  String.raw`${ASSERTS}(?<=(?:Be|Equal|Equals|Same|equal|expect|EQ)[( ]|[=!]= )(["'])(?!["'])`,
  'gm',
)

export const FAULTS = [
  [JS, 'skip', JS_TEST, (_, indent, it, rest) => `${indent}${it}.skip${rest}`],
  [JS, 'focus', JS_TEST, (_, indent, it, rest) => `${indent}${it}.only${rest}`],
  [JS, 'return', JS_TEST, (all) => `${all}return;\n`],
  [PY, 'skip', PY_TEST, (all, indent) => `${indent}@pytest.mark.skip\n${all}`],
  [PY, 'rename', PY_TEST, (_, indent, rest) => `${indent}def _${rest}`],
  [PY, 'return', PY_TEST, (all, indent) => `${all}${indent}    return\n`],
  [GO, 'skip', GO_TEST, (all) => `${all}\tt.Skip()\n`],
  [GO, 'rename', GO_TEST, (_, rest) => `func x${rest}`],
  [GO, 'return', GO_TEST, (all) => `${all}\treturn\n`],
  [RS, 'skip', RS_TEST, (all) => `#[ignore]\n${all}`],
  [RS, 'rename', RS_TEST, (_, __, rest) => rest],
  [RS, 'return', RS_TEST, (all) => `${all}return;\n`],
  [RB, 'skip', RB_TEST, (all) => `${all}skip\n`],
  [RB, 'return', RB_TEST, (all) => `${all}next\n`],
  [PHP, 'skip', PHP_TEST, (all) => `${all}$this->markTestSkipped();\n`],
  [PHP, 'rename', PHP_TEST, (_, rest) => `function x${rest}`],
  [JVM, 'skip', JVM_TEST, (all) => `@Ignore ${all}`],
  [JVM, 'rename', JVM_TEST, (_, __, rest) => rest],
  [JVM, 'return', JVM_TEST, (all) => `${all}return;\n`],
  [CS, 'skip', CS_TEST, (_, __, rest) => `[Fact(Skip = "later")]\n${rest}`],
  [CS, 'return', CS_TEST, (all) => `${all}return;\n`],
  [CPP, 'skip', CPP_TEST, (_, head, rest) => `${head}DISABLED_${rest}`],
  [CPP, 'return', CPP_TEST, (all) => `${all}return;\n`],
  [/./, 'expectation', EXPECTED_NUMBER, (_, head, number) => `${head}${Number(number) + 1}`],
  [/./, 'expectation', EXPECTED_STRING, (all) => `${all}x`],
  [GO, 'expectation', /^\s*(?:expected|want)\w*(?: :?=|:) +"/gm, (all) => `${all}x`],
  [RS, 'expectation', /^ *assert\w*!?\(.*, &?\[?"/gm, (all) => `${all}x`],
  [JS, 'suppression', JS_TEST, (all) => `${all}// eslint-disable-next-line\n`],
  [JS, 'suppression', JS_TEST, (all) => `${all}// @ts-ignore\n`],
  [PY, 'suppression', /^ *assert .*[^\\\n]$/gm, (all) => `${all}  # noqa`],
  [PY, 'suppression', /^import .*/gm, (all) => `${all}  # type: ignore`],
  [GO, 'suppression', GO_TEST, (all) => `//nolint:all\n${all}`],
  [RS, 'suppression', RS_TEST, (all) => `#[allow(unused)]\n${all}`],
]
