import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { ACCOUNT, IDENTIFIERS } from '#fixtures/identity.ts';
import { Scrubber, maskEmail, scrubPatterns, secretsAmong } from './scrub.ts';

test.for([
  ['Write to A.B+c@Mail.Example.org.', 'Write to [email].'],
  ['?login=a%40b.invalid', '?login=[email]'],
  ['a@b.invalid’s Organization', '[email]’s Organization'],
  ['Authorization: Bearer abc.def-123', 'Authorization: Bearer [token]'],
  ['http://name:secret@proxy.invalid', 'http://[token]@proxy.invalid'],
  ['bad key AIzaSyD4made0up1key2for3tests4only5xyz', 'bad key [token]'],
  ['bad key xai-Made0Up1Key2For3Tests4Only', 'bad key [token]'],
  ['bad key sk-ant-short', 'bad key [token]'],
  ['bad key AKIAMADEUPFORTESTS00', 'bad key [token]'],
  ['expired: eyJhbGciOiJub25lIn0.eyJzdWIiOiJ4In0.c2ln', 'expired: [token]'],
  ['session 0A1B2C3D-0000-4000-8000-00000000ABCD', 'session [id]'],
  ['GEMINI_KEY=opensesame run', 'GEMINI_KEY=[token] run'],
  ['x-api-key: opensesame', 'x-api-key: [token]'],
  [`{"device_id":"${'ab12'.repeat(16)}"}`, '{"device_id":"[id]"}'],
  [`user_${'ab12'.repeat(16)}`, '[id]'],
  [`account ${'ab12'.repeat(8)}`, 'account [id]'],
  ['Ada’s Organization', '[organisation]'],
  ['projects/-home-ada-jam/x and C--Users-ada-jam', 'projects/-~-jam/x and -~-jam'],
  ['{"db_password": "open sesame", "port": 1}', '{"db_password": "[token]", "port": 1}'],
  [String.raw`"{\"client_secret\":\"sesame\"}"`, String.raw`"{\"client_secret\":\"[token]\"}"`],
  ['db:\n  password: sesame\n  port: 1', 'db:\n  password: [token]\n  port: 1'],
  [
    String.raw`"db:\n  password: sesame\n  port: 1"`,
    String.raw`"db:\n  password: [token]\n  port: 1"`,
  ],
  ['aws_secret_access_key = made/up+Key', 'aws_secret_access_key = [token]'],
  ['Name=jam;AccountKey=bWFkZSB1cA==', 'Name=jam;AccountKey=[token]'],
  ['a -----BEGIN RSA PRIVATE KEY-----\nbWFkZQ==\n-----END RSA PRIVATE KEY----- b', 'a [token] b'],
  ['a -----BEGIN PRIVATE KEY-----\nbWFkZQ', 'a [token]'],
  ['file:///home/ada/x and /root/y', 'file://~/x and ~/y'],
  ['open /home/ada/.claude and /Users/ada/x', 'open ~/.claude and ~/x'],
  [String.raw`C:\Users\Two Words\file`, String.raw`~\file`],
  ['request req_011CSHoEeqs5C35K2UUqR7Fy', 'request [id]'],
  [
    'arn:aws:bedrock:us-east-1:123456789012:inference-profile/us.anthropic.claude-opus-5',
    'arn:aws:bedrock:us-east-1:[id]:inference-profile/us.anthropic.claude-opus-5',
  ],
  ['arn%3Aaws%3Abedrock%3A%3A123456789012%3Ax', 'arn%3Aaws%3Abedrock%3A%3A[id]%3Ax'],
  ['projects/jam-42/locations/us/models/claude', 'projects/[id]/locations/us/models/claude'],
  ['main\n\nGit user: Ada King\n\nStatus:', 'main\n\nGit user: [name]\n\nStatus:'],
  [String.raw`"Git user: Ada King\nStatus:"`, String.raw`"Git user: [name]\nStatus:"`],
  ['\u001b[31mred\u0007', 'red'],
  [
    'INV-1042 on claude-opus-5[1m], claude-agent-acp@0.76.0',
    'INV-1042 on claude-opus-5[1m], claude-agent-acp@0.76.0',
  ],
])('%j becomes %j', ([text, scrubbed]) => {
  expect(scrubPatterns(text)).toBe(scrubbed);
});

test.for([
  `fixed in ${'69d4'.repeat(10)}, sha256 ${'69d4'.repeat(16)}`,
  'pkg@0.77.0-beta.rc and @scope/pkg@1.2.3-next.alpha',
  'GET /users/list, GET /home/feed and https://site.invalid/home/about',
  'the repo’s organisation uses bearer authentication',
  'Invalid token: it has expired. Unexpected token: <',
  'max_token=128 with sk-learn-compatible-tools',
])('%j holds no identifier, and stays', (text) => {
  expect(scrubPatterns(text)).toBe(text);
});

test('a variable is a secret by its name, unless it holds a path, a number or a short word', () => {
  const variables = {
    GEMINI_API_KEY: 'opensesame',
    npm_config__auth: 'bWFkZSB1cA==',
    SSH_AUTH_SOCK: '/tmp/agent.sock',
    TOKEN_LIMIT: '10000000',
    AUTH_MODE: 'oauth',
    KEYBOARD: 'international',
  };
  expect(secretsAmong(variables)).toEqual(['opensesame', 'bWFkZSB1cA==']);
});

test('a short name goes as a whole word only', () => {
  const scrubber = new Scrubber();
  scrubber.learn('Al', '[organisation]');
  expect(scrubber.scrub('AL allowed it')).toBe('[organisation] allowed it');
});

test.for([
  ['in JSON', 'The "Jam" Works', String.raw`The \"Jam\" Works`],
  ['in an address', 'Jam & Sons', 'Jam%20%26%20Sons'],
  ['with another apostrophe', "Quince's Labs", 'Quince’s Labs'],
  ['across a line break', 'Quince Labs', 'Quince\n  Labs'],
  ['with a colour code inside', 'Quince Labs', 'Quince \u001b[1mLabs'],
  ['as macOS composes it', 'Zoë Labs', 'Zoë Labs'.normalize('NFD')],
])('a known name goes %s', ([, name, written]) => {
  const scrubber = new Scrubber();
  scrubber.learn(name, '[organisation]');
  expect(scrubber.scrub(`by ${written}.`)).toBe('by [organisation].');
});

test('a name that holds another goes whole', () => {
  const scrubber = new Scrubber();
  scrubber.learn('Quince Labs', '[organisation]');
  scrubber.learn('Quince Labs Europe', '[organisation]');
  expect(scrubber.scrub('Quince Labs Europe')).toBe('[organisation]');
});

test('a masked address shows two letters', () => {
  expect(maskEmail('ada@mail.invalid')).toBe('a•••@m•••');
});

test('any organisation’s name goes, in any letter case', async () => {
  const name = fc.stringMatching(/^[a-zéßø]{6,12}(?: [a-z&.(+"]{1,8}){0,2}$/);
  await fc.assert(
    fc.property(name, fc.constantFrom('toUpperCase', 'toLowerCase'), (organisation, recase) => {
      const scrubber = new Scrubber();
      scrubber.learn(organisation, '[organisation]');
      expect(scrubber.scrub(`1 ${organisation[recase]()}!`)).toBe('1 [organisation]!');
    }),
  );
});

test('cutting a long text leaves no part of an identifier', async () => {
  const scrubber = new Scrubber();
  scrubber.learn(ACCOUNT.organisation, '[organisation]');
  await fc.assert(
    fc.property(fc.constantFrom(...IDENTIFIERS), fc.nat(40), (identifier, overlap) => {
      const filler = ' '.repeat(1000 - overlap);
      const text = filler + identifier + filler;
      const kept = scrubber.head(`<${text}>`, 1000) + scrubber.tail(`<${text}>`, 1000);
      expect(kept.replaceAll(' ', '')).toBe('<……>');
    }),
  );
});

test('the git user’s name goes also where an escaped line break comes straight before it', () => {
  const status = JSON.stringify('Current branch: main\nGit user: Quill Feather\nStatus:');
  expect(JSON.parse(scrubPatterns(status))).toBe('Current branch: main\nGit user: [name]\nStatus:');
});
