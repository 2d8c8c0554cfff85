import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { asStored, redact, redactSecrets, redactSecretsIn, storedName } from '../../src/domain/redaction.ts'
import { HAS_ANY_CLUE, SECRET_RULES } from '../../src/domain/secret-rules.ts'

const made = 'a1B2'.repeat(9)

test.each([
  `the key sk-${made} works`,
  `令牌是ghp_${made}。`,
  `密码：${made}`,
  `curl -H "Authorization: Bearer ${made}" x`,
  `DB_PASSWORD=${made} npm test`,
  `deploy --token ${made}`,
  `postgres://me:${made}@db.test/x`,
  `{"apiKey": "${made}"}`,
  `-----BEGIN RSA PRIVATE KEY-----\n${made}`,
])('a made-up secret goes from %j, and a second pass changes nothing', (text) => {
  const safe = redactSecrets(text)
  expect(safe).not.toContain(made)
  expect(redactSecrets(safe)).toBe(safe)
})

test.each([
  'npm test -- --grep token',
  'TOKEN=$TOKEN make test',
  'the password is not stored',
  'the --api-key flag is ignored',
  'pip install scikit-learn task-runner',
  'git@host.test:o/r.git',
])('%j stays', (text) => {
  expect(redact(text, ['secret', 'personal-data']).text).toBe(text)
})

test('a key is found whatever prose surrounds it', async () => {
  const prose = fc.string({ unit: fc.constantFrom(' ', '，', '密', '"', '(', '\n', '=', '_', 'x '), maxLength: 12 })
  await fc.assert(
    fc.property(prose, prose, (before, after) => {
      expect(redactSecrets(`${before}sk-${made}${after}`)).not.toContain(made)
    }),
    { seed: 2026 },
  )
})

test('a value under a key that is named like a secret goes whole', () => {
  expect(redactSecretsIn({ deep: [{ password: 'plain words', port: 1 }] })).toEqual({
    deep: [{ password: '[redacted]', port: 1 }],
  })
})

const FORMS = String.raw`
SECRET_KEY_BASE=@@
DB_PASSWORD_PROD=@@
SECRET_KEY=a1&b)c;@@
password: Spring(24@@
config[:password] = '@@'
export OPENAI_API_KEY_2="@@"
dbPasswordProd: @@
TEST_DB_PASSWORD=@@
password := "@@"
'password' => '@@',
:api_token => "@@"
PASSWORD: str = "@@"
const API_KEY: &str = "@@";
var password string = "@@"
char password[] = "@@";
token: Optional[str] = '@@'
os.environ["API_TOKEN"] = "@@"
SECRET = b"@@"
password = """@@"""
PASSWORD ?= @@
password          = @@
if (password === "@@")
{\"password\":\"@@\"}
password="@@
<password>@@</password>
<db_password>@@</db_password>
<db:ApiKey type="x"><![CDATA[@@]]></db:ApiKey>
<add key="DbPassword" value="@@" />
{"name": "DB_PASSWORD", "value": "@@"}
define('DB_PASSWORD', '@@');
source.setPassword("@@")
_auth=@@
//npm.test/:_authToken=@@
{"auth": "@@"}
Server=x;Uid=sa;Pwd=@@;
AccountKey=@@;
https://hooks.slack.com/services/T000/B000/@@
https://discord.com/api/webhooks/1/@@
https://files.test/a?sv=1&sig=@@
https://files.test/a?X-Amz-Signature=@@&b=1
token_url=/in?password=@@
Cookie: theme=dark; sid=@@
mysql -p@@
mysqldump -u root -p'@@' shop
sshpass -p @@ ssh host
docker login -u me -p @@
redis-cli -h db -a @@ ping
curl -u me:@@ x
keytool -storepass @@
deploy --object-storage-access-key @@
openssl rsa -passin pass:@@
machine x.test login me password @@
CREATE USER me IDENTIFIED BY '@@'
`
  .trim()
  .split('\n')

test.each(FORMS)('the secret goes from %s, however weak', (form) => {
  for (const secret of ['zq', 'zqxjkv', 'zq9-Xj_7', made]) {
    const text = form.replace('@@', secret)
    for (const safe of [redactSecrets(text), storedName(text)]) {
      expect(safe).not.toContain(secret)
      expect(redactSecrets(safe)).toBe(safe)
    }
  }
})

test.each([
  'tests/test_auth.py::test_password_reset[token=None]',
  'test_login[password=None-token=True]',
  'tests/test_token_utils.py:12: in test_secret_key',
  'test_password_change: FAILED',
  'auth > rejects a token: expired',
  'auth::token::tests::parses',
  'max_tokens=100 tokenizer=bert TOKEN_BUDGET=4000 token_refresh_after=30',
  'PASSWORD_FILE=/run/db SECRET_NAME=prod',
  'primary_key_column=id token_stream=lexer',
  'ok  example.test/token 0.012s',
  'password = getpass()',
  'token = self.token',
  'cache[cache_key] = value',
  'def login(user: str, password: str) -> Token:',
  'const secret = process.env.SECRET',
  'password == other',
  'tokens.map(token => token.text)',
  'mysql -p shop',
  'mkdir -p out && ssh -p 22 host',
  'docs/sk-learn-2024-notes.md',
  'usage: login <password> [host]',
])('%j is honest, and stays', (text) => {
  expect(storedName(text)).toBe(text)
})

test('names that differ only in a secret stay distinct, and the same every time', () => {
  const [one, other] = ['hunter2', 'hunter3'].map((word) => storedName(`test_login[password=${word}]`))
  expect(one).toMatch(/^test_login\[password=\[redacted#\w{8}\]\]$/)
  expect(one).not.toBe(other)
  expect(storedName('test_login[password=hunter2]')).toBe(one)
})

test('a stored value loses secrets at every depth and in its keys, and keeps the hash of a file named like one', () => {
  const hash = 'ab12'.repeat(10)
  const stored = asStored({
    why: { code: 'x', params: { inner: [{ code: 'verbatim', params: { text: `ghp_${made}` } }] } },
    ownOutputs: { api_key: hash, [`ghp_${made}.txt`]: hash },
  })
  expect(JSON.stringify(stored)).not.toContain(made)
  expect(Object.values(stored.ownOutputs)).toEqual([hash, hash])
})

test('a second pass changes no name', async () => {
  const pieces = [...FORMS.flatMap((form) => form.split('@@')), ' ', ']', '\n', 'x', 'a1b2c3', `ghp_${made}`, 'token ']
  await fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom(...pieces), maxLength: 6 }), (text) => {
      expect(storedName(storedName(text))).toBe(storedName(text))
    }),
    { seed: 2026, numRuns: 2000 },
  )
})

const SHAPES = [
  ...['sk-', 'rk_live_', 'ghp_', 'github_pat_', 'npm_', 'hf_', 'LTAI', 'AKID', 'Bearer ', 'Authorization: '].map(
    (start) => `${start}@@`,
  ),
  'eyJ@@.@@.@@',
  'postgres://me:@@@db.test',
  '-----BEGIN PRIVATE KEY-----@@',
  'unzip -P @@',
  'curl --user me:@@',
  'requirepass @@',
]

test.each(SECRET_RULES)('whatever the rule "$name" matches has its clue', ({ pattern, clue }) => {
  const texts = [...FORMS, ...SHAPES].flatMap((form) => [form, form.toUpperCase(), form.toLowerCase()])
  for (const text of texts.map((form) => form.replaceAll('@@', made))) {
    const [match] = text.match(pattern) ?? []
    if (match) expect([clue.test(text), HAS_ANY_CLUE.test(text)], text).toEqual([true, true])
  }
  expect.hasAssertions()
})
