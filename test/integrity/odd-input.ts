export const PATHS = ['a.test.ts', 'test_a.py', 'conftest.py', 'a_test.go', 'a.rs', 'a_test.cc', 'a_spec.rb', 'ATest.php', 'ATest.kt', 'ATests.cs', 'CMakeLists.txt',
  'vite.config.js', 'jest.config.js', 'tsconfig.json', 'package.json', 'pom.xml', 'phpunit.xml', 'build.gradle', 'setup.cfg', 'Cargo.toml', '.rspec']

/** Openers and fragments of every language, to be strung together at random or repeated. */
export const PIECES = [...'(){}[]"\'`/\\#@.,:;=<\n a\0\ud800', '\n  ', '${', '/*', '=>', 'it(', 'it.each', 'describe(', 'def test_a', 'class A', 'func TestA', '#[test] fn a', 'TEST(',
  ' do ', ' end ', 'if ', 'return', 'skip', '@Test ', 'function ', '@parametrize(', 'pytestmark', 'add_test(', 'const a', 't.Run(', '[Fact]', 'it ', 'skip ', 'if(a)', 'a = ', 'a.',
  "it('a', () => {", "it('a', () => {})\n", 'test: {', 'include: [', 'def test_a():\n return\n', 'func TestA() {', '#[a]', 'mod a;', '/// ```\n', '@Test void a() {', 'void test_a() {}', 'a() => ', '<a>', 'it("a") { ', 'try { ', 'a.b(\n', 'constructor', '__proto__ ']
