import { execSync } from 'node:child_process'
import { expect, test } from 'vitest'
import { shellCaveat, shellLine } from './shell-words'

test.each([
  ['--gamma=-0.5', '--gamma=-0.5', '--gamma=-0.5'],
  ['0.25', '0.25', '0.25'],
  ['007', '007', '"007"'],
  ['a,b', 'a,b', '"a,b"'],
  ['@a', '@a', '"@a"'],
  ['R&D cost', `'R&D cost'`, '"R&D cost"'],
  ["it's", `'it'\\''s'`, `"it's"`],
  ['"a,b",c', `'"a,b",c'`, '"""a,b"",c"'],
  ['a\\b\\', `'a\\b\\'`, '"a\\b\\\\"'],
  ['', `''`, '""']
])('%s is spelt for each system', (word, posix, windows) => {
  const spelt = (['linux', 'darwin', 'win32'] as const).map((platform) => shellLine([word], platform))
  expect(spelt).toEqual([posix, posix, windows])
})

test.each([
  [['Price ($)', 'growth %', 'a&b'], null],
  [['$price'], expect.stringMatching(/^Run it in cmd/)],
  [['"a,b",c'], expect.stringMatching(/^Run it in cmd/)],
  [['%a', 'b%'], expect.stringMatching(/^Run it in PowerShell/)],
  [['a\nb', '`'], expect.stringMatching(/^Both/)]
])('Windows is told which shell to use for %j', (words, caveat) => {
  expect([shellCaveat(words, 'win32'), shellCaveat(words, 'linux')]).toEqual([caveat, null])
})

test('this system’s shell gives back the very words', () => {
  const words = [
    "it's $HOME `id` \\ *",
    '~',
    '!x',
    '{a,b}',
    '#',
    'a&b|c>d^',
    '"a, b",c',
    'a\\"b',
    'end \\',
    'é',
    '5%',
    ''
  ]
  // No spelling gets a line break through cmd.exe.
  if (process.platform !== 'win32') words.push('a\nb')
  const line = shellLine([process.execPath, '-p', 'JSON.stringify(process.argv.slice(1))', ...words])
  expect(JSON.parse(execSync(line, { encoding: 'utf8' }))).toEqual(words)
})
