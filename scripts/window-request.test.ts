import { expect, test } from 'vitest'
import { windowRequest } from '../bin/window-request.js'

test.each([
  ['', { file: undefined, switches: [] }],
  ['data.csv', { file: 'data.csv', switches: [] }],
  ['LICENSE', { file: 'LICENSE', switches: [] }],
  ['--user-data-dir work ./train', { file: './train', switches: ['--user-data-dir=work'] }]
])('“margin %s” opens the window', (line, request) => {
  expect(windowRequest(line.split(' ').filter(Boolean))).toEqual(request)
})

test.each([
  'train',
  'inspect data.csv',
  'trian data.csv',
  'trian',
  'docs',
  '--help',
  '-V',
  '--bogus',
  'a.csv b.csv'
])('“margin %s” goes to the subcommands’ parser', (line) => expect(windowRequest(line.split(' '))).toBeNull())
